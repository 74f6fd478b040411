import type { Attributes } from '@opentelemetry/api';
import { ATTR_GEN_AI_TOOL_DEFINITIONS } from '@opentelemetry/semantic-conventions/incubating';
import { toJson } from '../json.ts';
import type { Maybe } from './endpoint.ts';

/** Chat Completions nests a function's fields, and the Responses API does not. */
export interface Tool {
  type?: string;
  function?: object;
}

/** Functions only: a provider's own tools, such as a remote MCP server, may hold credentials. */
export function toolAttributes(tools: Maybe<Tool[]>, choice: unknown): Attributes | undefined {
  const functions = tools?.filter(({ type }) => type === 'function');
  if (!functions?.length) return undefined;
  return {
    [ATTR_GEN_AI_TOOL_DEFINITIONS]: toJson(functions.map((tool) => ({ type: 'function', ...(tool.function ?? tool) }))),
    'gen_ai.request.tool_choice': choice ? toJson(choice) : undefined,
  };
}
