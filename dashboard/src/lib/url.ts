/** A list stands for a parameter that is repeated. */
export type Params = Record<string, string | string[] | undefined>;

export const valuesOf = (value: Params[string]): string[] => [value ?? []].flat().filter(Boolean);

/** A template tag that escapes each value as one path segment, since ids and names are any text. */
export function path(parts: TemplateStringsArray, ...segments: (string | number)[]): string {
  return String.raw(parts, ...segments.map(encodeURIComponent));
}

/** Leaves out parameters that are unset or empty. */
export function withParams(base: string, params: Params): string {
  const pairs = Object.entries(params).flatMap(([name, value]) => valuesOf(value).map((one) => [name, one]));
  const query = new URLSearchParams(pairs);
  return query.size ? `${base}?${query}` : base;
}
