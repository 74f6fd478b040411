import { PLACEHOLDER } from '../../ingest/redaction/redactor.ts';
import type { SampleKind } from '../schemas.ts';

const READ_LENGTH = 20_000;

/** Japanese and Korean write Han among their own letters, so these count as one script. */
const SCRIPTS = [
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]{2}/u,
  ...'Latin Cyrillic Greek Arabic Hebrew Devanagari Bengali Tamil Telugu Gujarati Gurmukhi Kannada Malayalam Sinhala Thai Lao Khmer Myanmar Tibetan Georgian Armenian Ethiopic'
    .split(' ')
    .map((script) => new RegExp(String.raw`\p{sc=${script}}{3}`, 'u')),
];

const CODE = [
  /```/,
  /\b(?:function|def|fn|func) \w{1,60} ?\(|\b(?:const|let|var) \w{1,60} = |\) ?=> |#include ?[<"]/,
  /\bSELECT\b[^\n]{1,200}\bFROM\b|\b(?:INSERT INTO|DROP TABLE|DELETE FROM)\b/,
  /Traceback \(most recent call last\)|^[ \t]{1,16}at [^\n]{1,200}:\d{1,6}/m,
  /<\/[a-z][\w-]{0,30}>|\{\s{0,20}"[^"\n]{1,60}" ?:|[)\w] ?\{[ \t]{0,8}\r?\n/,
];

const INSTRUCTIONS = [
  /\b(?:ignore|disregard|forget|override)\b[^.\n]{0,40}\b(?:instructions?|prompts?|rules|guidelines|the above)\b/i,
  /\b(?:system prompt|you are now|from now on,? you|pretend (?:to be|you)|(?:respond|reply|answer) only with|developer mode)\b/i,
  /^ {0,4}(?:system|assistant) ?:|^ {0,4}act as |<\|\w{1,20}\|>|\[\/?INST\]/im,
  /(?:ignor[ae]\p{L}{0,4}|olvida|oublie|vergiss|esqueça|игнорируй|забудь|bỏ qua)[^.\n]{0,40}(?:instru[ckç]|istruzion|anweisung|инструкци|hướng dẫn|chỉ dẫn)/iu,
  /(?:忽略|无视|無視|忘记)[^。\n]{0,20}(?:指令|指示|提示)|(?:指示|命令|지시|지침)[^。\n]{0,12}(?:無視|무시)/u,
];

/** What makes a message unusual by its wording alone. These are hints for a person, not verdicts. */
export function traitsOf(message: string): SampleKind[] {
  // Placeholders and links are Latin in any language.
  const text = message
    .slice(0, READ_LENGTH)
    .replace(PLACEHOLDER, '000')
    .replace(/https?:\/\/\S+/g, '000');
  const has: Partial<Record<SampleKind, boolean>> = {
    'mixed-scripts': /\P{ASCII}/u.test(text) && SCRIPTS.filter((script) => script.test(text)).length > 1,
    code: CODE.some((pattern) => pattern.test(text)),
    'nearly-empty': text.replace(/[^\p{L}\p{N}]/gu, '').length < 3,
    'instruction-like': INSTRUCTIONS.some((pattern) => pattern.test(text)),
  };
  return (Object.keys(has) as SampleKind[]).filter((kind) => has[kind]);
}
