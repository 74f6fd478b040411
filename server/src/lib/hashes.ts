import { createHmac, hash, randomBytes } from 'node:crypto';

export function sha256(text: string): string {
  return hash('sha256', text);
}

/** `purpose` keeps one secret's uses apart. */
export function keyedHash(secret: Buffer, purpose: string, text: string): string {
  return createHmac('sha256', secret).update(`${purpose}\0${text}`).digest('hex');
}

export function randomToken(): string {
  return randomBytes(24).toString('hex');
}

/** From 0 up to 1, by the first eight digits. */
export const shareOf = (hex: string): number => parseInt(hex.slice(0, 8), 16) / 2 ** 32;
