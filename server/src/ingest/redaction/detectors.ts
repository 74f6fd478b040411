import { countrySpecs, isValidIBAN } from 'ibantools';
import { isPossiblePhoneNumber, isValidPhoneNumber } from 'libphonenumber-js';
import { CREDENTIAL_KEY, SECRET_KEY, SECRETS_BY_FORM, SECRETS_BY_NAME } from './secrets.ts';
import { CODE_KEY, STATED_SECRETS } from './stated-secrets.ts';

export const KINDS = ['secret', 'email', 'iban', 'card', 'phone'] as const;
export type Kind = (typeof KINDS)[number];

export interface Detector {
  kind: Kind;
  /** The text must hold one of these. Looking for a rare character takes a fiftieth of the time of any pattern. */
  signs?: readonly string[];
  /** A cheap test that spares most texts the pattern. Detectors that follow one another may share it. */
  hint?: RegExp;
  /** Every repetition is bounded or cannot overlap, so time stays linear. */
  pattern: RegExp;
  /** The start of the match that really is such a value, if any. Without it, the whole match is. */
  confirm?: (match: string) => string | undefined;
  /** One spelling for each value, so that it gets one placeholder. */
  normalise?: (value: string) => string;
}

export const digitsOf = (text: string): string => text.replace(/\D/g, '');
export const compactIban = (text: string): string => text.replace(/[^a-z\d]/gi, '').toUpperCase();

export function luhnSum(digits: string): number {
  return [...digits]
    .reverse()
    .reduce(
      (sum, digit, place) => sum + (place % 2 ? (Number(digit) * 2) % 9 || (digit === '9' ? 9 : 0) : Number(digit)),
      0,
    );
}

// The issuers' ranges and lengths keep most order numbers and all millisecond times from passing as cards.
const CARD = /^(?:4\d{12}|4\d{18}|(?:4\d|5[0-8]|2[2-7]|35|6\d)\d{14}|3[47]\d{13}|3[0689]\d{12}|(?:62|65|60)\d{17})$/;
const isCard = (text: string): boolean => CARD.test(digitsOf(text)) && luhnSum(digitsOf(text)) % 10 === 0;

/** A number is often followed by another, so groups come off its end until it is valid. */
function longestValidStart(match: string, isValid: (text: string) => boolean): string | undefined {
  for (let text = match; text; text = text.replace(/[^a-z\d]*[a-z\d]+$|[^a-z\d]+$/i, ''))
    if (isValid(text)) return text;
  return undefined;
}

// An amount such as +1.349.000 or +1234567.89 can also be a possible number.
const isAmount = (text: string): boolean => /^\+(?:\d{1,3}(?:\.\d{3})+|\d+\.\d+)$/.test(text);
const isInternational = (text: string): boolean =>
  !isAmount(text) && isPossiblePhoneNumber(text) && digitsOf(text).length >= 7;

// Only scripts that set a word off with spaces, so that Chinese, Thai or Korean text that touches an address stays.
const ADDRESS_LETTER = String.raw`\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\p{sc=Devanagari}\p{M}`;
const NAME_CHARACTER = String.raw`${ADDRESS_LETTER}\d_%+\-`;
const PHONE_WORD =
  'phones?|tel|telephone|mobile|cell|whatsapp|call me|sđt|thoại|teléfono|téléphone|telefon|電話|电话|手机|手機|携帯|전화';
const ORDER_WORD = 'order|订单|单号|訂單|單號|注文番号|주문번호';

/** An object's key that tells what its value is. */
export const TELLING_KEY = new RegExp(`${PHONE_WORD}|${SECRET_KEY.source}|${CREDENTIAL_KEY}|${CODE_KEY}`, 'i');

/** In the order of use: a key may hold digits, and an IBAN may hold what looks like a card. */
export const DETECTORS: readonly Detector[] = [
  ...SECRETS_BY_FORM,
  {
    kind: 'email',
    signs: ['@', '%40'],
    pattern: new RegExp(
      String.raw`(?<![${NAME_CHARACTER}])[${NAME_CHARACTER}][${NAME_CHARACTER}.']{0,63}(?:@|%40)(?:[${ADDRESS_LETTER}\d\-]{1,63}\.){1,8}(?:\p{sc=Latin}{2,24}|[${ADDRESS_LETTER}]{2,24})`,
      'gu',
    ),
    confirm: (match) => (/@v\d+\.|@\dx\.(?:png|jpe?g|webp|svg|gif)$/i.test(match) ? undefined : match),
    normalise: (value) => value.normalize().toLowerCase().replace('%40', '@'),
  },
  {
    kind: 'iban',
    hint: /[a-z]{2}\d\d[a-z\d -]{11}/i,
    pattern: /(?<![a-z\d])[a-z]{2}\d\d(?:[ -]?[a-z\d]){11,30}(?![a-z\d])/gi,
    confirm: (match) =>
      countrySpecs[match.slice(0, 2).toUpperCase()]?.chars
        ? longestValidStart(match, (text) => isValidIBAN(compactIban(text)))
        : undefined,
    normalise: compactIban,
  },
  {
    kind: 'card',
    hint: /\d{4}[\d .-]{8}/,
    pattern:
      /(?<![a-z\d]|\d\.|[\da-f]{4}-)[2-6]\d{3}(?:\d{9,15}|(?:(?: {1,2}|-| - )\d{3,6}){2,4}|(?:\.\d{4}){3})(?![a-z\d]|-[\da-f]{4})/gi,
    confirm: (match) => longestValidStart(match, isCard),
    normalise: digitsOf,
  },
  {
    kind: 'phone',
    signs: ['+'],
    pattern: /(?<![a-z\d+/])\+[1-9](?:[ .()-]{0,2}\d){6,17}(?![a-z\d])/gi,
    confirm: (match) => longestValidStart(match, isInternational),
    normalise: digitsOf,
  },
  {
    kind: 'phone',
    signs: ['%2B', '%2b'],
    pattern: /%2B[1-9]\d{6,14}(?![a-z\d])/gi,
    confirm: (match) => (isInternational(decodeURIComponent(match)) ? match : undefined),
    normalise: (value) => value.slice('%2B'.length),
  },
  {
    kind: 'phone',
    hint: /\d{3}[ .-]\d{4}/,
    pattern:
      /(?=[\d(])(?<![\w#.-]|(?:order|invoice|ref|ticket)\W{1,3})(?:1[ .-])?(?:\(\d{3}\) ?\d{3}[ .-]|\d{3}([.-])\d{3}\1)\d{4}(?![\w-]|\.\d)/gi,
    confirm: (match) => (isValidPhoneNumber(match, 'US') ? match : undefined),
    normalise: (value) => `1${digitsOf(value).slice(-10)}`,
  },
  {
    kind: 'phone',
    hint: /\d[\d ().-]{7}/,
    // A national number looks like an order number, so it takes a word before it to tell.
    pattern: new RegExp(
      String.raw`(?=[\d(])(?<=(?<![a-z])(?:${PHONE_WORD})(?:[ _]?(?:numbers?|no))?(?![a-z])(?:[^\d\n[]|\[["']){0,12})(?<![\w#+]|(?:${ORDER_WORD})\W{0,3})\(?\d(?:[ .()-]{0,2}\d){8,11}(?![\w:])`,
      'gi',
    ),
    confirm: (match) =>
      /^(?:\d\d[.-]\d\d[.-]\d{4}|\d{4}-\d\d-\d\d|[1-9]\d{0,2}(?:\.\d{3})+$)/.test(match) ? undefined : match,
    normalise: digitsOf,
  },
  ...SECRETS_BY_NAME,
  ...STATED_SECRETS,
];
