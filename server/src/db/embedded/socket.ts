import { Duplex } from 'node:stream';
import { MessageChannel, type MessagePort } from 'node:worker_threads';
import type { RunningThread } from './supervisor.ts';

/** What node-postgres needs of a socket, leading to the embedded database's thread. */
export class ThreadSocket extends Duplex {
  readonly #port: MessagePort;
  readonly #threadsPort: MessagePort;
  readonly #findThread: () => Promise<RunningThread>;

  constructor(findThread: () => Promise<RunningThread>) {
    super();
    const { port1, port2 } = new MessageChannel();
    this.#findThread = findThread;
    this.#threadsPort = port2;
    this.#port = port1.on('message', (bytes: Uint8Array) => {
      this.push(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength));
    });
  }

  connect(): void {
    const fail = (error: Error): void => void this.destroy(error);
    this.#findThread().then(({ worker, ended }) => {
      if (this.destroyed) return;
      worker.postMessage(this.#threadsPort, [this.#threadsPort]);
      void ended.then(fail);
      this.emit('connect');
    }, fail);
  }

  ref(): void {
    this.#port.ref();
  }

  setNoDelay(): void {
    // Nothing is delayed here.
  }

  override _read(): void {
    // The thread answers when it is asked.
  }

  // The driver corks the messages of one query, so they cross to the thread together.
  override _writev(chunks: { chunk: Buffer }[], done: () => void): void {
    const bytes = new Uint8Array(Buffer.concat(chunks.map(({ chunk }) => chunk)));
    this.#port.postMessage(bytes, [bytes.buffer]);
    done();
  }

  override _final(done: () => void): void {
    this.push(null);
    done();
  }

  override _destroy(error: Error | null, done: (error: Error | null) => void): void {
    this.#port.close();
    done(error);
  }
}
