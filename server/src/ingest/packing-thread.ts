import { packPayload } from '../traces/payloads.ts';

/** In one piece, since each small Buffer would bring along the whole pool that it was cut from. */
export interface PackedTogether {
  bytes: Uint8Array;
  lengths: number[];
}

export default function packTogether(jsons: string[]): PackedTogether {
  const packed = jsons.map(packPayload);
  return { bytes: Buffer.concat(packed), lengths: packed.map(({ length }) => length) };
}
