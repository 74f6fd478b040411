import type { Detector } from './detectors.ts';

const SECRET_WORD =
  'password|passwd|passphrase|secret|(?:api|secret|secret[_-]?access|private|subscription)[_-]?key|(?:access|refresh|auth)[_-]?token';

/** An object's key whose whole value is a secret, whatever it looks like. */
export const SECRET_KEY = new RegExp(`(?:${SECRET_WORD})$`, 'i');
/** The same, somewhere in a JSON text. */
export const HAS_SECRET_KEY = new RegExp(String.raw`(?:${SECRET_WORD})"\s*:`, 'i');
/** A key whose value is a secret only if it looks like one. */
export const CREDENTIAL_KEY = '(?:authorization|cookie|token)$';

const PREFIX =
  'sk-|[sr]k_(?:live|test)_|gt_|hf_|gh[pousr]_|github_pat_|glpat-|npm_|xox[abprs]-|xapp-|AIza|GOCSPX-|gsk_|xai-|pplx-|r8_|nvapi-|tvly-|pcsk_|lsv2_|whsec_|shpat_';

/** Inside JSON text it is escaped, once or twice. */
const QUOTE = String.raw`\\{0,3}["']`;
const ASSIGNS = [':', '='];
const assignedTo = (name: string): string => String.raw`(?:${name})(?:${QUOTE})? {0,3}[:=] {0,3}(?:\[?${QUOTE})?`;
/** The first test is cheap, and spares most places the second. */
const after = (start: string): string => String.raw`(?<=[:="' ])(?<=${start})`;

const COOKIE = String.raw`[\w.%$-]{1,100}=(?:"\w[^\s";]{0,4000}"|[^\s"';\\]{0,4000})`;
const UNQUOTED = String.raw`[^\s"',&;\\]`;

/** Words and numbers, such as "Basic training" or a coin's address, are no credential. */
const ifRandom = (match: string): string | undefined =>
  /\d/.test(match) && /[a-z]/i.test(match) && !match.startsWith('0x') ? match : undefined;

/** Secrets that their own form gives away. */
export const SECRETS_BY_FORM: readonly Detector[] = [
  {
    kind: 'secret',
    signs: ['PRIVATE KEY'],
    pattern:
      /-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----(?:[^-]{1,20000}-----END [A-Z ]{0,20}PRIVATE KEY-----|[\w+/=\s]{1,20000})/g,
  },
  {
    kind: 'secret',
    signs: ASSIGNS,
    hint: /cookie/i,
    pattern: new RegExp(`${after(assignedTo('cookie'))}${COOKIE}(?:; ?${COOKIE}){0,100}`, 'gi'),
  },
  {
    kind: 'secret',
    signs: ['-', '_', 'AIza', 'AKIA', 'ASIA', 'J', '29.', 'SG.'],
    hint: /[-_][\w-]{20}|AIza|A[KS]IA|eyJ|ya29\.|SG\./,
    pattern: new RegExp(
      String.raw`(?<![\w-])(?:(?:${PREFIX})[\w-]{20,400}|(?:ya29|SG)\.[\w.-]{30,4000}(?<!\.)|A[KS]IA[A-Z\d]{16}\b|eyJ[\w-]{8,4000}\.eyJ[\w-]{8,20000}\.[\w-]{0,2000})`,
      'g',
    ),
    // Words joined by hyphens, such as sk-learn-pipeline-tutorial, are no key.
    confirm: (match) => (/[\dA-Z]/.test(match.slice(2)) ? match : undefined),
  },
  { kind: 'secret', hint: /earer /, pattern: /(?<=\b[Bb]earer )[\w.~+/-]{20,8000}=*/g },
  { kind: 'secret', signs: ['@'], pattern: /(?<=:\/\/[^\s:/@]{0,64}:)[^\s/@"]{1,256}(?=@)/g },
];

/** Secrets that only the name before them gives away. */
export const SECRETS_BY_NAME: readonly Detector[] = [
  {
    kind: 'secret',
    signs: ASSIGNS,
    hint: /authorization/i,
    pattern: new RegExp(
      String.raw`${after(`${assignedTo('authorization')}(?:basic|bearer|token|api-?key|key|bot) `)}[\w.~+/=:-]{8,8000}`,
      'gi',
    ),
    confirm: (match) => (/.[\dA-Z=]/.test(match) ? match : undefined),
  },
  {
    kind: 'secret',
    signs: ASSIGNS,
    hint: /(?:authorization|token)[\\"' ]{0,7}[:=]|[?&-](?:key|sig|signature)=/i,
    pattern: new RegExp(
      String.raw`${after(`${assignedTo('authorization|(?<!(?:page|next|continuation)[_-]?)token')}|(?:[?&](?:key|sig)|[?&-]signature)=`)}[\w.~+/%-]{20,8000}(?<!\.)=*`,
      'gi',
    ),
    // In a URL, `key` may also name a file.
    confirm: (match) => (/\.[a-z]{2,4}$/.test(match) ? undefined : ifRandom(match)),
  },
  {
    kind: 'secret',
    signs: ASSIGNS,
    hint: new RegExp(assignedTo(SECRET_WORD), 'i'),
    // Without quotes it takes a digit, or "my password: please help" would lose a word.
    pattern: new RegExp(
      String.raw`${after(assignedTo(SECRET_WORD))}(?<!\[secret:)(?![["' \\),;])(?:(?<=")[^"\n]{4,8000}(?<!\\)|(?<=')[^'\n]{4,8000}(?<!\\)|(?=${UNQUOTED}{0,400}\d)${UNQUOTED}{6,8000})`,
      'gi',
    ),
  },
];
