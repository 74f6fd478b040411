import { createCipheriv, createDecipheriv, hkdfSync, randomBytes } from 'node:crypto';
import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { AppError } from '../lib/errors.ts';

const CIPHER = 'aes-256-gcm';
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

export const keyFileIn = (dataDir: string): string => join(dataDir, 'secret.key');

export class UnreadableSecret extends Error {
  override readonly name = 'UnreadableSecret';
}

/** Encrypts secrets for the database. Each is bound to its `owner`, so a copy in another row does not open. */
export class Vault {
  readonly #setting: string | undefined;
  readonly #keyFile: string | undefined;

  /** The file stands in for the setting, and is made for the first secret. */
  constructor(setting: string | undefined, keyFile: string | undefined) {
    this.#setting = setting;
    this.#keyFile = keyFile;
  }

  encrypt(secret: string, owner: string): Buffer {
    const nonce = randomBytes(NONCE_BYTES);
    const cipher = createCipheriv(CIPHER, derive(this.#findKey() ?? this.#makeKey()), nonce).setAAD(Buffer.from(owner));
    return Buffer.concat([nonce, cipher.update(secret), cipher.final(), cipher.getAuthTag()]);
  }

  decrypt(stored: Buffer, owner: string): string {
    const key = this.#findKey();
    if (key === undefined) {
      const file = this.#keyFile ? ', and the data folder has no key file' : ' where the worker runs';
      throw new UnreadableSecret(`GOLDTRACE_SECRET_KEY is not set${file}.`);
    }
    try {
      const decipher = createDecipheriv(CIPHER, derive(key), stored.subarray(0, NONCE_BYTES))
        .setAAD(Buffer.from(owner))
        .setAuthTag(stored.subarray(-TAG_BYTES));
      return Buffer.concat([decipher.update(stored.subarray(NONCE_BYTES, -TAG_BYTES)), decipher.final()]).toString();
    } catch {
      const source = this.#setting ? 'GOLDTRACE_SECRET_KEY' : "The data folder's key file";
      throw new UnreadableSecret(`${source} is not the key that they were stored with.`);
    }
  }

  /** Tells keys apart without giving one away. Null when there is no key. */
  fingerprint(): string | null {
    const key = this.#findKey();
    return key === undefined ? null : derive(key, 'goldtrace fingerprint').toString('hex', 0, 8);
  }

  #findKey(): string | undefined {
    if (this.#setting || !this.#keyFile || !existsSync(this.#keyFile)) return this.#setting;
    return readFileSync(this.#keyFile, 'utf8').trim();
  }

  #makeKey(): string {
    if (!this.#keyFile) {
      throw new AppError(
        'conflict',
        'Keys, headers, webhooks and the query of a URL are stored encrypted. Set GOLDTRACE_SECRET_KEY to the same value ' +
          'for every server and worker, and restart them. Try `openssl rand -hex 32`.',
      );
    }
    const key = randomBytes(32).toString('hex');
    // A crash must not leave half a key.
    writeFileSync(`${this.#keyFile}.new`, `${key}\n`, { mode: 0o600, flush: true });
    renameSync(`${this.#keyFile}.new`, this.#keyFile);
    return key;
  }
}

function derive(key: string, purpose = 'goldtrace connections'): Buffer {
  return Buffer.from(hkdfSync('sha256', key, '', purpose, 32));
}
