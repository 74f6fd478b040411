import { TemplateError } from '../../engine/template.ts';
import { FILTERS } from './template-filters.ts';

// MiniJinja prints true and none, sorts every dict, and lets an undefined name through a filter or a comparison.
// It has no hook for any of these, so a template's expressions are rewritten to call the helpers of template.ts.

const MAX_CODE_LENGTH = 2 ** 20;

const STRING = String.raw`"(?:[^"\\]|\\[^])*"|'(?:[^'\\]|\\[^])*'`;
const NAME = String.raw`[\p{L}_][\p{L}\p{N}_]*`;
const TOKEN = String.raw`${STRING}|${NAME}|(?<!\.)\d[\d_]*(?:\.\d+)?(?:[eE][+-]?\d+)?|\d+|[=!<>]=|\*\*|//|[^]`;
const COMMENT_RAW_OR_TAG = /\{#[^]*?#\}|\{%[-+]?\s*raw\s*[-+]?%\}[^]*?\{%[-+]?\s*endraw\s*[-+]?%\}|(\{[{%][-+]?)/g;
const IS_NAME = new RegExp(`^${NAME}$`, 'u');
const KEYWORD = /^(?:and|or|not|if|else|in|is|recursive)$/;
const CONSTANT = /^(?:[Tt]rue|[Ff]alse|[Nn]one)$/;
const BINDS_TIGHTER_THAN_CONCAT = /^(?:\*\*?|\/\/?|%)$/;
const CLOSERS: Record<string, string> = { '(': ')', '[': ']', '{': '}' };

/** A token, or a pair of brackets with what they hold. */
interface Piece {
  text: string;
  inner?: Piece[];
}

const spell = (pieces: Piece[]): string =>
  pieces.map(({ text, inner }) => (inner ? text + spell(inner) + CLOSERS[text] : text)).join(' ');
const asText = (code: string): string => `__text(${code}|tojson)`;
const items = (code: string): string => `(__items[__find(${code}|tojson)]|default(${code}|items|list))`;
const keys = (code: string): string => `(${items(code)}|map('first')|list)`;
const values = (code: string): string => `(${items(code)}|map('last')|list)`;
const iterable = (code: string): string => `(${keys(code)} if ${code} is mapping else ${code})`;
const DICT_VIEWS = new Map(Object.entries({ items, keys, values }));

function rewritePiece({ text, inner }: Piece): string {
  return inner ? text + rewriteExpression(inner) + CLOSERS[text] : text;
}

function rewriteMethod(code: string, name: string, given: Piece[]): string {
  const comma = indexOf(given, ',');
  if (name === 'get' && comma > 0)
    return `(${code}[${rewriteExpression(given.slice(0, comma))}]|default(${rewriteExpression(given.slice(comma + 1))}))`;
  return DICT_VIEWS.get(name)?.(code) ?? `${code}.${name}(${rewriteExpression(given)})`;
}

function rewriteFilter(code: string, name: string, given: Piece[]): string {
  const call = `(${rewriteExpression(given)})`;
  const mapped = name === 'map' && /^["']/.test(given[0]?.text ?? '') ? (given[0]?.text.slice(1, -1) ?? '') : '';
  const helped = `(${code}|tojson|__${name}${call})`;
  // A helper's 4.0 arrives as 4.
  if (name === 'float') return `(${helped}|float)`;
  if (name === 'round') return `(${helped}|float if ${code} is float else ${helped})`;
  if (FILTERS.has(name)) return helped;
  if (FILTERS.has(mapped)) return `(${code}|map('tojson')|map${call.replace(mapped, `__${mapped}`)})`;
  if (name === 'items') return items(code);
  if (name === 'sum' && given[0]?.text === 'attribute') return `(${rewriteFilter(code, 'map', given)}|sum)`;
  if (name === 'map' && spell(given).startsWith('attribute =') && given.length === 3) {
    const missing = `__missing(${spell(given.slice(2))})`;
    return `(${missing} if ${code}|map${call}|select('undefined')|list else ${code}|map${call})`;
  }
  if (name === 'd' || name === 'default') {
    // A fallback that is not needed may be undefined itself.
    const isName = given.every(({ text }) => text === '.' || IS_NAME.test(text));
    return `(${code}|default${isName ? `(${spell(given)})` : call.replace(/, boolean = /, ', ')})`;
  }
  return `(${code}|${name}${call})`;
}

/** Reads a value with its attributes, subscripts, calls and filters. Gives its code, and where it ends. */
function rewriteOperand(pieces: Piece[], start: number): [code: string, end: number] {
  const textAt = (at: number): string => pieces[at]?.text ?? '';
  const pieceAt = (at: number): string => rewritePiece(pieces[at] as Piece);
  let code = pieceAt(start);
  let mayBeUndefined = IS_NAME.test(code) && !CONSTANT.test(code);
  let isFiltered = false;
  let at = start + 1;

  function requireValue(): void {
    const following = spell(pieces.slice(at, at + 3));
    if (mayBeUndefined && !/^(?:\| d(?:efault)?|is (?:not )?(?:un)?defined)\b/.test(following)) {
      const name = JSON.stringify(spell(pieces.slice(start, at)).replaceAll(' ', ''));
      code = `(${code} if ${code} is defined else __missing(${name}))`;
    }
    mayBeUndefined = false;
  }

  for (;;) {
    // A check repeats the code that it guards, so checks of checks double it.
    if (code.length > MAX_CODE_LENGTH)
      throw new TemplateError('an expression is too deeply nested. Split it up with set');
    const name = textAt(at + 1);
    const hasArguments = textAt(at + 2) === '(';
    if (textAt(at) === '.' && hasArguments) {
      requireValue();
      code = rewriteMethod(code, name, pieces[at + 2]?.inner ?? []);
      at += 3;
    } else if (textAt(at) === '.') {
      [code, mayBeUndefined] = [`${code}.${name}`, true];
      at += 2;
    } else if (textAt(at) === '[' || textAt(at) === '(') {
      [code, mayBeUndefined] = [code + pieceAt(at), textAt(at) === '['];
      at += 1;
    } else if (textAt(at) === '|') {
      requireValue();
      if (!isFiltered && /^(?:list|first|last)$/.test(name)) code = iterable(code);
      code = rewriteFilter(code, name, (hasArguments && pieces[at + 2]?.inner) || []);
      [isFiltered, mayBeUndefined] = [true, /^(?:first|last|min|max|attr|d|default)$/.test(name)];
      at += hasArguments ? 3 : 2;
    } else {
      requireValue();
      return [code, at];
    }
  }
}

/** What lies between the separators takes turns with them. */
function splitAt(parts: string[], separator: RegExp): string[][] {
  const runs: string[][] = [[]];
  for (const part of parts) {
    if (separator.test(part)) runs.push([part], []);
    else runs.at(-1)?.push(part);
  }
  return runs;
}

/** In Python a < b < c is two comparisons, and the "5" of a CSV file cannot be put in order with a number. */
function rewriteComparisons(parts: string[]): string {
  const runs = splitAt(parts, /^(?:[<>]=?|[=!]=)$/).map((run) => run.join(' '));
  const comparisons: string[] = [];
  for (let at = 1; at < runs.length; at += 2) {
    const [left, sign = '', right] = [`(${runs[at - 1]})`, runs[at], `(${runs[at + 1]})`];
    const guard = ` if (${left} is string) == (${right} is string) else __fail('${sign} cannot compare text with another type')`;
    comparisons.push(`(${left} ${sign} ${right}${/[<>]/.test(sign) ? guard : ''})`);
  }
  return comparisons.length ? `(${comparisons.join(' and ')})` : parts.join(' ');
}

function rewriteExpression(pieces: Piece[]): string {
  const textAt = (at: number): string => pieces[at]?.text ?? '';
  const parts: string[] = [];
  for (let at = 0; at < pieces.length;) {
    const [before, text] = [textAt(at - 1), textAt(at)];
    const namesTest = before === 'is' || (before === 'not' && textAt(at - 2) === 'is');
    // A sign belongs to its number: -3|abs is 3.
    const isSigned = text === '-' && /^\d/.test(textAt(at + 1)) && (KEYWORD.test(before) || /^[,=:~]?$/.test(before));
    if (isSigned) pieces = pieces.toSpliced(at, 2, { text: `(-${textAt(at + 1)})` });
    else if (namesTest || KEYWORD.test(text) || textAt(at + 1) === '=' || !/^[\p{L}\w"'([{]/u.test(text)) {
      parts.push(text);
      at++;
    } else {
      const [code, end] = rewriteOperand(pieces, at);
      const neighbours = [before, textAt(end)];
      const isJoined = neighbours.includes('~') && !neighbours.some((one) => BINDS_TIGHTER_THAN_CONCAT.test(one));
      if (before === '%' && /^["']/.test(textAt(at - 2))) {
        const given = text === '(' && end === at + 1 ? code : `(${code})`;
        parts.splice(-2, 2, `(${parts.at(-2)}|tojson|__format${given})`);
      } else if (before === '/') parts.push(`(${code} or __fail('division by zero'))`);
      else parts.push(isJoined ? asText(code) : code);
      at = end;
    }
  }
  const clauses = splitAt(parts, /^(?:and|or|not|if|else|recursive|[,:=])$/);
  return clauses.map((clause, index) => (index % 2 ? clause.join('') : rewriteComparisons(clause))).join(' ');
}

const indexOf = (pieces: Piece[], ...texts: string[]): number => pieces.findIndex(({ text }) => texts.includes(text));

function rewriteOutput(pieces: Piece[]): string {
  // A condition without an else prints nothing when it fails.
  const orNothing = indexOf(pieces, 'if') >= 0 && indexOf(pieces, 'else') < 0 ? " else ''" : '';
  return asText(`(${rewriteExpression(pieces)}${orNothing})`);
}

function rewriteStatement(pieces: Piece[]): string {
  const keyword = pieces[0]?.text ?? '';
  const end = keyword === 'for' ? indexOf(pieces, 'in') : keyword === 'set' ? indexOf(pieces, '=') : 0;
  if (!/^(?:if|elif|for|set|with)$/.test(keyword) || end < 0) return spell(pieces);
  const [head, rest] = [spell(pieces.slice(0, end + 1)), pieces.slice(end + 1)];
  if (keyword !== 'for') return `${head} ${rewriteExpression(rest)}`;
  const tail = indexOf(rest, 'if', 'recursive');
  const condition = tail < 0 ? [] : rest.splice(tail);
  return `${head} ${iterable(`(${rewriteExpression(rest)})`)} ${rewriteExpression(condition)}`;
}

/** Reads from `tokens.lastIndex` to just past the closer. */
function readPieces(source: string, tokens: RegExp, closer: RegExp): [pieces: Piece[], closer: string] {
  const pieces: Piece[] = [];
  for (;;) {
    closer.lastIndex = tokens.lastIndex;
    const [closing] = closer.exec(source) ?? [];
    if (closing) {
      tokens.lastIndex = closer.lastIndex;
      return [pieces, closing];
    }
    const [text] = tokens.exec(source) ?? [];
    if (text === undefined) return [pieces, ''];
    if (Object.hasOwn(CLOSERS, text)) pieces.push({ text, inner: readPieces(source, tokens, /[)\]}]/y)[0] });
    else if (text.trim()) pieces.push({ text });
  }
}

/** The source must be free of syntax errors. */
export function rewriteTemplate(source: string): string {
  const tags = new RegExp(COMMENT_RAW_OR_TAG);
  const tokens = new RegExp(TOKEN, 'uy');
  let [rewritten, copied] = ['', 0];
  for (let tag = tags.exec(source); tag; tag = tags.exec(source)) {
    const [, opener] = tag;
    if (!opener) continue;
    tokens.lastIndex = tags.lastIndex;
    const [pieces, closer] = readPieces(source, tokens, /[-+]?[%}]\}/y);
    const code = opener.startsWith('{{') ? rewriteOutput(pieces) : rewriteStatement(pieces);
    // Errors name lines, so the tag keeps its height.
    const lineBreaks = source.slice(tag.index, tokens.lastIndex).replace(/[^\n]/g, '');
    rewritten += `${source.slice(copied, tag.index)}${opener} ${code} ${lineBreaks}${closer}`;
    copied = tags.lastIndex = tokens.lastIndex;
  }
  return rewritten + source.slice(copied);
}
