const SLAB_BYTES = 256 * 1024;
const MAX_BYTES_A_CHAR = 3;

/**
 * Turns the records of one route into bytes, which the garbage collector does not copy while they wait.
 * `Buffer.from` would read each text twice and allocate for every second record, a tenth of the cost of a traced call.
 */
export class Slab {
  #free = Buffer.alloc(0);

  /** The bytes are overwritten by the next draft, unless they are kept first. */
  draft(json: string): Buffer {
    const mostBytes = json.length * MAX_BYTES_A_CHAR;
    if (mostBytes > SLAB_BYTES / 4) return Buffer.from(json);
    if (mostBytes > this.#free.length) this.#free = Buffer.allocUnsafeSlow(SLAB_BYTES);
    return this.#free.subarray(0, this.#free.write(json));
  }

  keep(draft: Buffer): void {
    if (draft.buffer === this.#free.buffer) this.#free = this.#free.subarray(draft.length);
  }
}
