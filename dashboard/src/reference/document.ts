import type { Schema } from './fields.ts';

interface Body {
  content?: Record<string, { schema: Schema }>;
}

interface Operation {
  summary?: string;
  tags: string[];
  parameters?: { name: string; in: string; required: boolean; description?: string; schema: Schema }[];
  requestBody?: Body;
  responses: Record<string, Body>;
  'x-scopes'?: string[];
  'x-roles'?: string[];
}

export interface OpenApiDocument {
  info: { version: string; description: string };
  tags: { name: string }[];
  paths: Record<string, Record<string, Operation>>;
}

export type Route = Operation & { method: string; path: string };

export const schemaOf = (body: Body | undefined): Schema | undefined => body?.content?.['application/json']?.schema;

export function parametersOf({ parameters = [] }: Route, place: 'path' | 'query'): Schema | undefined {
  const here = parameters.filter((parameter) => parameter.in === place);
  if (!here.length) return undefined;
  return {
    type: 'object',
    properties: Object.fromEntries(here.map(({ name, schema, description }) => [name, { ...schema, description }])),
    required: here.filter(({ required }) => required).map(({ name }) => name),
  };
}

/** The chapters, each with its routes that hold every word of `search`. */
export function chaptersOf({ tags, paths }: OpenApiDocument, search: string): { name: string; routes: Route[] }[] {
  const words = search.toLowerCase().split(/\s+/);
  const routes = Object.entries(paths)
    .flatMap(([path, methods]) =>
      Object.entries(methods).map(([method, operation]) => ({ ...operation, method: method.toUpperCase(), path })),
    )
    .filter(({ method, path, summary = '', tags }) => {
      const text = [method, path, summary, ...tags].join(' ').toLowerCase();
      return words.every((word) => text.includes(word));
    })
    .sort((a, b) => a.path.localeCompare(b.path, 'en'));
  const names = new Set([...tags.map(({ name }) => name), ...routes.flatMap((route) => route.tags)]);
  return [...names]
    .map((name) => ({ name, routes: routes.filter((route) => route.tags.includes(name)) }))
    .filter((chapter) => chapter.routes.length);
}
