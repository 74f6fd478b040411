import { composeIBAN } from 'ibantools';
import { type Json, mapJson } from '../../lib/json.ts';
import { type Kind, luhnSum } from './detectors.ts';
import { PLACEHOLDER } from './redactor.ts';

const AREA_CODES = [202, 206, 212, 213, 303, 305, 312, 404, 415, 503, 512, 617, 702, 713, 808, 919];

const digits = (code: string, count: number): string =>
  String(parseInt(code.slice(0, 10), 36) % 10 ** count).padStart(count, '0');

// Each lies in a range that is kept for examples or tests.
const STAND_INS: Record<Kind, (code: string) => string> = {
  email: (code) => `user.${code.slice(0, 6)}@example.com`,
  phone: (code) => `+1 ${AREA_CODES[parseInt(code.slice(-2), 36) % AREA_CODES.length]} 555 01${digits(code, 2)}`,
  card: (code) => {
    const start = `40000000${digits(code, 7)}`;
    return `${start}${(10 - (luhnSum(`${start}0`) % 10)) % 10}`;
  },
  iban: (code) => composeIBAN({ countryCode: 'GB', bban: `TEST000000${digits(code, 8)}` }) ?? '',
  secret: (code) => `sk-example-${code}${code}`,
};

/**
 * Turns placeholders into made-up values of the right form, so that a model treats them as it would
 * real ones and "must not repeat the customer's email" can still fail.
 */
export function withStandIns<Value>(value: Value): Value {
  return mapJson(value as Json, (text) =>
    text.replace(PLACEHOLDER, (_match, kind: Kind, code: string) => STAND_INS[kind](code)),
  ) as Value;
}
