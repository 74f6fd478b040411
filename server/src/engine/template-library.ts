import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { compileFunction } from 'node:vm';
import type { Environment } from 'minijinja-js';

export const MAX_MEMORY_MIB = 256;
const PAGES_A_MIB = 16;
const HEADER_BYTES = 8;
const MEMORY_SECTION = 5;

export interface TemplateLibrary {
  Environment: typeof Environment;
  __wasm: { memory: { buffer: ArrayBuffer } };
}

/** WebAssembly writes a number seven bits a byte, the lowest first. */
function readNumber(bytes: Uint8Array, start: number): { value: number; end: number } {
  const end = start + bytes.subarray(start).findIndex((byte) => byte < 128) + 1;
  return { value: bytes.subarray(start, end).reduceRight((sum, byte) => sum * 128 + (byte % 128), 0), end };
}

const numberBytes = (value: number): number[] =>
  value < 128 ? [value] : [128 + (value % 128), ...numberBytes(value >> 7)];

/** The module declares one memory with no maximum, and nothing outside it can set one. */
function withMaximumMemory(bytes: Buffer): Buffer {
  for (let at = HEADER_BYTES; at < bytes.length;) {
    const { value: length, end: start } = readNumber(bytes, at + 1);
    if (bytes[at] === MEMORY_SECTION) {
      const minimum = numberBytes(readNumber(bytes, start + 2).value);
      const section = [1, 1, ...minimum, ...numberBytes(MAX_MEMORY_MIB * PAGES_A_MIB)];
      return Buffer.concat([
        bytes.subarray(0, at + 1),
        Buffer.of(section.length, ...section),
        bytes.subarray(start + length),
      ]);
    }
    at = start + length;
  }
  throw new Error('The template library declares no memory.');
}

function prepare(): () => TemplateLibrary {
  const require = createRequire(import.meta.url);
  const filename = require.resolve('minijinja-js');
  const folder = dirname(filename);
  const bytes = withMaximumMemory(readFileSync(join(folder, 'minijinja_js_bg.wasm')));
  const run = compileFunction(readFileSync(filename, 'utf8'), ['module', 'require', '__dirname'], { filename });
  return () => {
    const module = { exports: {} };
    // The one file that it reads is its WebAssembly.
    run(
      module,
      (name: string): unknown => (name === 'fs' ? { readFileSync: () => bytes } : (require(name) as unknown)),
      folder,
    );
    return module.exports as TemplateLibrary;
  };
}

let load: (() => TemplateLibrary) | undefined;

/**
 * A new copy of MiniJinja, with a cap on its memory. Fuel counts steps, and one step can double a string.
 * An import would give one copy for good, which a crash leaves with its memory taken and its stack half used.
 */
export const newTemplateLibrary = (): TemplateLibrary => (load ??= prepare())();
