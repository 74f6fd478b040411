export type Params = Record<string, string | undefined>;

/** A template tag that escapes each value as one path segment, since ids and names are any text. */
export function path(parts: TemplateStringsArray, ...segments: (string | number)[]): string {
  return String.raw(parts, ...segments.map(encodeURIComponent));
}

/** Leaves out parameters that are unset or empty. */
export function withParams(base: string, params: Params): string {
  const query = new URLSearchParams(Object.entries(params).filter((entry): entry is [string, string] => !!entry[1]));
  return query.size ? `${base}?${query}` : base;
}
