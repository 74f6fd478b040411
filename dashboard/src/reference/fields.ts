/** The part of JSON Schema that the server's document uses. */
export interface Schema {
  type?: string | string[];
  description?: string;
  format?: string;
  const?: unknown;
  enum?: unknown[];
  default?: unknown;
  minimum?: number;
  maximum?: number;
  maxLength?: number;
  maxItems?: number;
  items?: Schema;
  properties?: Record<string, Schema>;
  required?: string[];
  anyOf?: Schema[];
  oneOf?: Schema[];
}

const choicesOf = (schema: Schema): Schema[] => (schema.anyOf ?? schema.oneOf)?.flatMap(choicesOf) ?? [schema];

function nameOf(schema: Schema): string[] {
  const values = schema.enum ?? ('const' in schema ? [schema.const] : undefined);
  if (values) return values.map((value) => JSON.stringify(value));
  if (schema.items) return [`list of ${typeOf(schema.items)}`];
  return [schema.type ?? 'any JSON'].flat().map((type) => (type === 'string' ? (schema.format ?? type) : type));
}

export const typeOf = (schema: Schema): string => [...new Set(choicesOf(schema).flatMap(nameOf))].join(' | ');

/** The kinds of object that a value can be or can list, each once. */
export function shapesOf(schema: Schema): Schema[] {
  const shapes = choicesOf(schema).flatMap((one) => (one.items ? shapesOf(one.items) : one.properties ? [one] : []));
  return [...new Map(shapes.map((shape) => [JSON.stringify(shape), shape])).values()];
}

export function notesOf(schema: Schema): string {
  const { minimum, maximum, maxLength, maxItems } = choicesOf(schema)[0] ?? schema;
  // Every integer is given the bounds of a safe one, which say nothing.
  const isBound = (value: number | undefined): boolean => Math.abs(value ?? Infinity) < Number.MAX_SAFE_INTEGER;
  return [
    schema.description,
    isBound(minimum) && `at least ${minimum}`,
    isBound(maximum) && `at most ${maximum}`,
    maxLength && `up to ${maxLength} characters`,
    maxItems && `up to ${maxItems} items`,
    'default' in schema && `default ${JSON.stringify(schema.default)}`,
  ]
    .filter(Boolean)
    .join(' · ');
}
