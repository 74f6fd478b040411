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
  const { name, description, ...rest } = isJsonObject(tool.function) ? tool.function : tool;
  const parameters = rest.parameters ?? rest.inputSchema ?? rest.input_schema;
  if (typeof name !== 'string') return [];
  return [
    { type: 'function', function: { name, ...(description && { description }), ...(parameters && { parameters }) } },
  ];
}

/** The parameters and tools of a model call, as far as its span holds them. */
export function recordedParams(input: Json, attributes: JsonObject): JsonObject {
  const request = decoded(input);
  // An object of variables may have such names too.
  const isRequest = isJsonObject(request) && 'messages' in request;
  const bundles = [isRequest ? request : null, ...BUNDLES.map((name) => decoded(attributes[name]))].filter(
    isJsonObject,
  );

  const settings = Object.entries(SETTINGS).flatMap(([setting, aliases]): [string, Json][] => {
    const value = [setting, ...aliases]
      .flatMap((name) => [...bundles.map((bundle) => bundle[name]), attributes[`gen_ai.request.${name}`]])
      .find((found) => found != null);
    return value == null ? [] : [[setting, setting === 'stop' ? value : (decoded(value) ?? value)]];
  });
  const tools = [
    ...bundles.map((bundle) => bundle.tools),
    ...TOOL_LISTS.map((name) => decoded(attributes[name])),
    Object.entries(attributes).flatMap(([name, value]) => (ONE_TOOL.test(name) ? [value] : [])),
  ]
    .map((list) => (Array.isArray(list) ? list.flatMap(asTool) : []))
    .find((list) => list.length);
  return { ...Object.fromEntries(settings), ...(tools && { tools }) };
}
