const HEX = Array.from({ length: 256 }, (_, byte) => byte.toString(16).padStart(2, '0'));

// One call to the system's generator costs more than the rest of a span's start, so ids come from a pool.
const pool = new Uint8Array(3072);
let used = pool.length;

/** Works on plain HTTP pages too, which have no `crypto.randomUUID`. */
export function randomHex(bytes: number): string {
  if (used + bytes > pool.length) {
    crypto.getRandomValues(pool);
    used = 0;
  }
  let hex = '';
  for (const end = used + bytes; used < end; used++) hex += HEX[pool[used] ?? 0];
  return hex;
}
