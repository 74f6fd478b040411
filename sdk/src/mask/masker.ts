import { GoldtraceError, type Report } from '../errors.ts';
import { endOfString, holdsJson } from '../json.ts';

/**
 * Returns the text that may leave the app in place of `text`. It must be synchronous.
 * `path` is the field, then the property names that lead to the text, such as `['metadata', 'billing', 'email']`.
 */
export type Mask = (text: string, path: readonly string[]) => string;

type Path = readonly string[];

const HIDDEN = '[hidden]';

// The words that give messages and documents their shape. Without them the server could not read what is left.
const SHAPE_KEYS =
  /^(role|name|parts|type|content|id|arguments|response|finish_reason|modality|mime_type|uri|score|metadata)$/;
const SHAPE_VALUES = new Map([
  ['role', /^(system|developer|user|assistant|tool|function)$/],
  ['type', /^(text|refusal|reasoning|tool_call|tool_call_response|blob|uri|file)$/],
  ['modality', /^(image|audio|document)$/],
  ['finish_reason', /^(stop|length|tool_calls|content_filter|function_call|error)$/],
]);

/** Runs the app's hook over every text in a value. */
export class Masker {
  readonly #mask: Mask;
  readonly #report: Report;

  constructor(mask: Mask, report: Report) {
    this.#mask = mask;
    this.#report = report;
  }

  /** JSON inside the text is masked value by value, so that no escape hides a match and it stays JSON. */
  text(text: string, path: Path): string {
    return holdsJson(text) ? this.json(text, path) : this.#apply(text, path);
  }

  /**
   * Masks the strings, numbers and property names of a JSON text, except the top-level properties named by `isExempt`.
   * Works on the text, because parsing would round long integers.
   */
  json(json: string, root: Path, isExempt?: (name: string) => boolean): string {
    const tokens = /["{}]|-?\d[\d.eE+-]*/g;
    const colon = /\s*:/y;
    const objects: { path: Path; names: Set<string> }[] = [];
    let path = root;
    let result = '';
    let copied = 0;

    for (let token; (token = tokens.exec(json));) {
      const [first] = token;
      if (first === '{') objects.push({ path, names: new Set() });
      else if (first === '}') path = objects.pop()?.path ?? root;
      if (first === '{' || first === '}') continue;

      const end = first === '"' ? endOfString(json, token.index) : tokens.lastIndex;
      const text = first === '"' ? (JSON.parse(json.slice(token.index, end)) as string) : first;
      tokens.lastIndex = colon.lastIndex = end;
      const owner = colon.test(json) ? objects.at(-1) : undefined;
      if (owner) path = [...owner.path, text];

      let masked = text;
      if (owner) masked = distinct(this.#name(text, owner.path), owner.names);
      else if (!isExempt?.(path[0] ?? '') && !isShape(text, path)) masked = this.text(text, path);
      if (masked === text) continue;
      result += json.slice(copied, token.index) + JSON.stringify(masked);
      copied = end;
    }
    return result + json.slice(copied);
  }

  /** The names at the top of a record are the server's fields. */
  #name(name: string, path: Path): string {
    return path.length === 0 || SHAPE_KEYS.test(name) ? name : this.#apply(name, path);
  }

  #apply(text: string, path: Path): string {
    let cause: unknown;
    try {
      const masked: unknown = this.#mask(text, path);
      if (typeof masked === 'string') return masked;
      // An async hook that fails must not become an unhandled rejection.
      Promise.resolve(masked).catch(() => {});
    } catch (thrown) {
      cause = thrown;
    }
    // The hook's own message may quote the text, so it stays in the cause and out of the console.
    this.#report(
      new GoldtraceError('mask_failed', 'mask threw or returned no string, so a value was hidden.', { cause }),
    );
    return HIDDEN;
  }
}

/** A document's score counts too: a mask for long runs of digits would turn it into text. */
function isShape(text: string, path: Path): boolean {
  const isScore = path.length === 2 && path[0] === 'documents' && path[1] === 'score';
  return isScore || Boolean(SHAPE_VALUES.get(path.at(-1) ?? '')?.test(text));
}

/** Two names that are masked alike must not overwrite each other. */
function distinct(name: string, taken: Set<string>): string {
  const free = taken.has(name) ? `${name} (${taken.size + 1})` : name;
  taken.add(free);
  return free;
}
