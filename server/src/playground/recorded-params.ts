import { isJsonObject, type Json, type JsonObject, tryParseJson } from '../lib/json.ts';

/** Each parameter of Chat Completions that is carried over, with the other names under which libraries record it. */
const SETTINGS: Record<string, string[]> = {
  temperature: [],
  top_p: [],
  max_tokens: [],
  max_completion_tokens: [],
  frequency_penalty: [],
  presence_penalty: [],
  seed: [],
  stop: ['stop_sequences'],
  reasoning_effort: [],
  response_format: [],
};
/** Attributes that hold many parameters as one JSON object. */
const BUNDLES = ['request', 'llm.invocation_parameters', 'langfuse.observation.model.parameters'];
const TOOL_LISTS = ['gen_ai.tool.definitions', 'ai.prompt.tools'];
const ONE_TOOL = /^llm\.tools\.\d+\.tool\.json_schema$/;

const decoded = (value: Json | undefined): Json | undefined =>
  typeof value === 'string' ? tryParseJson(value) : value;

/** In the form of Chat Completions. A provider's built-in tools have no name, and are left out. */
function asTool(recorded: Json | undefined): JsonObject[] {
  const tool = decoded(recorded);
  if (!isJsonObject(tool)) return [];
  const { name, description, strict, ...rest } = isJsonObject(tool.function) ? tool.function : tool;
  const parameters = rest.parameters ?? rest.inputSchema ?? rest.input_schema;
  if (typeof name !== 'string') return [];
  const details = { ...(description && { description }), ...(parameters && { parameters }), ...(strict && { strict }) };
  return [{ type: 'function', function: { name, ...details } }];
}

/** The Responses API does not nest the schema. */
function asFormat(format: Json): Json {
  if (!isJsonObject(format) || format.type !== 'json_schema' || format.json_schema) return format;
  const { type, ...described } = format;
  return { type, json_schema: described };
}

/** Undefined for a choice that Chat Completions cannot make, such as of a built-in tool. */
function asToolChoice(choice: Json | undefined): Json | undefined {
  if (!isJsonObject(choice)) return choice === 'none' || choice === 'required' ? choice : undefined;
  const { name } = isJsonObject(choice.function) ? choice.function : choice;
  return name && (choice.type === 'function' || choice.type === 'tool')
    ? { type: 'function', function: { name } }
    : undefined;
}

/** The parameters and tools of a model call, as far as its span holds them. */
export function recordedParams(input: Json, attributes: JsonObject): JsonObject {
  const request = decoded(input);
  // An object of variables may have such names too.
  const isRequest = isJsonObject(request) && 'messages' in request;
  const bundles = [isRequest ? request : null, ...BUNDLES.map((name) => decoded(attributes[name]))].filter(
    isJsonObject,
  );

  const find = (...names: string[]): Json | undefined =>
    names
      .flatMap((name) => [...bundles.map((bundle) => bundle[name]), attributes[`gen_ai.request.${name}`]])
      .find((found) => found != null);
  const params: JsonObject = {};
  for (const [setting, aliases] of Object.entries(SETTINGS)) {
    const value = find(setting, ...aliases);
    if (value != null) params[setting] = setting === 'stop' ? value : (decoded(value) ?? value);
  }
  // The conventions record either cap under the older name.
  if (params.max_completion_tokens) delete params.max_tokens;
  if (params.response_format) params.response_format = asFormat(params.response_format);

  const tools = [
    ...bundles.map((bundle) => bundle.tools),
    ...TOOL_LISTS.map((name) => decoded(attributes[name])),
    Object.entries(attributes).flatMap(([name, value]) => (ONE_TOOL.test(name) ? [value] : [])),
  ]
    .map((list) => (Array.isArray(list) ? list.flatMap(asTool) : []))
    .find((list) => list.length);
  const choice = find('tool_choice');
  const toolChoice = tools && asToolChoice(decoded(choice) ?? choice);
  return { ...params, ...(tools && { tools }), ...(toolChoice && { tool_choice: toolChoice }) };
}
