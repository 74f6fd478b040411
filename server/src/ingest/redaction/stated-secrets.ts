import type { Detector } from './detectors.ts';

const PASSWORD =
  'pass(?:word|code|phrase)|mật khẩu|contraseña|mot de passe|passwort|kennwort|senha|密码|密碼|パスワード|비밀번호';
const CARD_CODE = 'cv[vc]2?|security[ _]?code';

/** Such a secret may have no digit or sign that would lead to a closer look. */
export const NAMES_PASSWORD = new RegExp(PASSWORD, 'i');
/** An object's key under which even a short number is a secret. */
export const CODE_KEY = String.raw`(?:^|[^a-z]|card)(?:${CARD_CODE}|pin)$`;

/** As in "the password for my account is". */
const OWNER = String.raw`(?: (?:for|of|to|on|của)(?: [^\s.,]{1,40}){1,3})?`;
const IS = String.raw`(?: (?:is|was|là|es|est|ist|lautet|é)(?: now| still)?:? |'s |[是为為は는] ?)`;
const ASSIGNED = String.raw`[\\"')]{0,4} ?[:=#] ?[\\"']{0,4}`;
const STATED = String.raw`(?:(?:${PASSWORD})${OWNER}${IS}|(?:changed|set) (?:my|the|your) (?:${PASSWORD}) to )`;
/** Without the punctuation that ends a sentence. */
const WORD = String.raw`[!#-&(-+\--[\]-~]{3,127}[\w!#-&*+=@^~]`;

const IS_NO_PASSWORD =
  /^(?:\[|<|\{|\$\{|[*x•.]+$|https?:|[\d.:/-]+(?:-[a-z]+|\+)$|\d{1,2}[-/]\d\d?$|\d{4}-\d\d-\d\d|[a-z]+(?:[-/.][a-z]+)+!*$|(?:sha|md|aes|base|utf|argon)-?\d)/i;
/** What people say about a password, by its ending or outright. */
const DESCRIBES =
  /(?:ed|ing|ly|ble|ful|less|ive|ous|[ae]nt|ect|lid|al|ic|ure|en|[ao]ry|ete|safe|ty|er|est|^(?:strong|simple|secret|private|unknown|random|unique|complex|enough|tricky|garbage|rubbish))$/i;

/** A plain word is far more often a remark, such as "expired", so it takes a digit, a sign or a capital inside. */
const ifOdd = (match: string): string | undefined =>
  !IS_NO_PASSWORD.test(match) && (/[\d!#-&*+=@^~_]/.test(match.replace(/!+$/, '')) || /[a-z][A-Z]/.test(match))
    ? match
    : undefined;

const secret = (hint: RegExp, pattern: string, confirm?: Detector['confirm']): Detector => ({
  kind: 'secret',
  hint,
  pattern: new RegExp(pattern, 'gi'),
  confirm,
});

/** Secrets that someone states in a sentence. Each pattern starts with a cheap test of the place. */
export const STATED_SECRETS: readonly Detector[] = [
  secret(
    NAMES_PASSWORD,
    String.raw`(?<=["'“‘\`「])(?<=${STATED}.)[^\s"'”’\`」\\][^"'”’\`」\\\n]{3,127}(?=\\?["'”’\`」])`,
    (match) => (/^(?:[[<{]|\*+$|wrong|incorrect|invalid|expired|too )/i.test(match) ? undefined : match),
  ),
  secret(NAMES_PASSWORD, String.raw`(?<=[ 是为為は는])(?<=${STATED})${WORD}`, ifOdd),
  secret(
    NAMES_PASSWORD,
    String.raw`(?<=s )(?<=\bmy (?:new |old |current )?password is )[a-z]{6,64}(?= *(?:[.,;\n"]|\\n|$))`,
    (match) => (DESCRIBES.test(match) ? undefined : match),
  ),
  secret(
    /\d{3}(?![\w-])/,
    String.raw`(?=\d)(?<=(?<![a-z])(?:card_?)?(?:(?:${CARD_CODE})(?: code| number| on the back| on my card)?(?:${IS}|${ASSIGNED}|\)? ?)|pin(?: number)?(?:${IS}|${ASSIGNED})))\d{3,6}(?![\w-]|[.,]\d)`,
  ),
  // A card is often pasted with its expiry date and its code, and no word.
  secret(
    /\[card:\w{12}/i,
    String.raw`(?=\d)(?<=\[card:\w{12}\][ ,|/]{1,3}(?:exp\w{0,4}:? ?)?\d\d[/|]\d\d(?:\d\d)?[ ,|/]{1,3})\d{3,4}(?![\w-]|[.,]\d)`,
  ),
];
