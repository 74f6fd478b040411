import { toasts } from '../app/toasts.svelte.ts';
import { keysUnder, prefixOf } from '../app/unfinished.ts';

interface Stored<Fields> {
  groupId: string | undefined;
  fields: Fields;
}

const read = <Fields>(key: string): Stored<Fields> | null =>
  JSON.parse(sessionStorage.getItem(key) ?? 'null') as Stored<Fields> | null;

/** The unfinished forms of whoever is signed in now, in the project that is open now. */
export class TypedForms<Fields extends object> {
  readonly #prefix = prefixOf('review');

  get(traceId: string): Fields | undefined {
    return read<Fields>(this.#prefix + traceId)?.fields;
  }

  keep(traceId: string, groupId: string | undefined, fields: Fields): void {
    const key = this.#prefix + traceId;
    if (!Object.keys(fields).length) return sessionStorage.removeItem(key);
    try {
      sessionStorage.setItem(key, JSON.stringify({ groupId, fields } satisfies Stored<Fields>));
    } catch {
      toasts.show('The browser has no room to keep this text. Promote the trace before you move on.');
    }
  }

  /** With `groupId`, those of the group go too. What it returns brings them back. */
  forget(traceId: string, groupId?: string): () => void {
    const gone = keysUnder(this.#prefix)
      .filter((key) => key === this.#prefix + traceId || (groupId && read(key)?.groupId === groupId))
      .map((key) => [key, sessionStorage.getItem(key) ?? 'null'] as const);
    for (const [key] of gone) sessionStorage.removeItem(key);
    return () => gone.forEach(([key, text]) => sessionStorage.setItem(key, text));
  }
}
