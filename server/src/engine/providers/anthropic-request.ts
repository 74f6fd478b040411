import { jsonSchemaOutputFormat } from '@anthropic-ai/sdk/helpers/json-schema';
import { z } from 'zod';
import { messageOf } from '../../lib/errors.ts';
import { isJsonObject, type JsonObject, stringifyJson, tryParseJson } from '../../lib/json.ts';
import { AnyObject, describeIssues } from '../../lib/schemas.ts';
import type { ChatRequest } from '../provider.ts';
import { NotCompleted } from '../types.ts';

/** The API insists on a cap. Thinking counts towards it, and an answer that reaches it fails. */
const DEFAULT_MAX_TOKENS = 16_000;
const DATA_URL = /^data:([^;,]+)[^,]*;base64,/;

function sourceOf(url: string): JsonObject {
  const [prefix, mediaType = ''] = DATA_URL.exec(url) ?? [];
  return prefix ? { type: 'base64', media_type: mediaType, data: url.slice(prefix.length) } : { type: 'url', url };
}

/** Each schema here reads OpenAI's form and gives Anthropic's. */
const Block = z.discriminatedUnion('type', [
  z.object({ type: z.literal('text'), text: z.string(), cache_control: AnyObject.optional() }),
  z
    .object({ type: z.literal('refusal'), refusal: z.string() })
    .transform(({ refusal }) => ({ type: 'text', text: refusal })),
  z
    .object({ type: z.literal('image_url'), image_url: z.object({ url: z.string() }) })
    .transform(({ image_url }) => ({ type: 'image', source: sourceOf(image_url.url) })),
  z
    .object({ type: z.literal('file'), file: z.object({ file_data: z.string().regex(DATA_URL) }) })
    .transform(({ file }) => ({ type: 'document', source: sourceOf(file.file_data) })),
]);

const Blocks = z
  .preprocess(
    (content) => (typeof content === 'string' ? [{ type: 'text', text: content }] : content),
    z.array(Block).nullish(),
  )
  // The API refuses a text that is blank.
  .transform((blocks) => (blocks ?? []).filter((block) => !('text' in block) || block.text.trim()));

const Arguments = z.preprocess((text) => (typeof text === 'string' ? tryParseJson(text || '{}') : text), AnyObject);
const ToolUse = z
  .object({ id: z.string(), function: z.object({ name: z.string(), arguments: Arguments }) })
  .transform(({ id, function: called }) => ({ type: 'tool_use', id, name: called.name, input: called.arguments }));

const Turn = z.discriminatedUnion('role', [
  z
    .object({ role: z.enum(['system', 'developer']), content: Blocks })
    .transform(({ content }) => ({ role: 'system', content })),
  z.object({ role: z.literal('user'), content: Blocks }),
  z
    .object({ role: z.literal('assistant'), content: Blocks.default([]), tool_calls: z.array(ToolUse).nullish() })
    .transform(({ role, content, tool_calls }) => ({ role, content: [...content, ...(tool_calls ?? [])] })),
  z
    .object({ role: z.literal('tool'), tool_call_id: z.string(), content: Blocks })
    .transform(({ tool_call_id, content }) => ({
      role: 'user',
      content: [{ type: 'tool_result', tool_use_id: tool_call_id, content }],
    })),
]);

const Tool = z
  .object({
    function: z.object({
      name: z.string(),
      description: z.string().optional(),
      parameters: AnyObject.optional(),
      strict: z.boolean().nullish(),
    }),
  })
  .transform(({ function: { parameters, strict, ...named } }) => ({
    ...named,
    input_schema: { type: 'object', ...parameters },
    strict: strict || undefined,
  }));

const ToolChoice = z.union([
  z.enum(['auto', 'none', 'required']).transform((choice) => ({ type: choice === 'required' ? 'any' : choice })),
  z.object({ function: z.object({ name: z.string() }) }).transform((choice) => ({ type: 'tool', ...choice.function })),
]);

const Format = z.discriminatedUnion(
  'type',
  [
    z.object({ type: z.literal('text') }).transform(() => undefined),
    z
      .object({ type: z.literal('json_schema'), json_schema: z.object({ schema: AnyObject }) })
      .transform(({ json_schema }, { addIssue }) => {
        try {
          // It moves the keywords that the API lacks into descriptions.
          const { type, schema } = jsonSchemaOutputFormat(
            JSON.parse(stringifyJson(json_schema.schema)) as { type: 'object' },
          );
          return { type, schema };
        } catch (error) {
          return void addIssue(messageOf(error));
        }
      }),
  ],
  'must be of the type json_schema or text',
);

const Request = z.looseObject({
  messages: z.array(Turn),
  tools: z.array(Tool).nullish(),
  tool_choice: ToolChoice.nullish(),
  response_format: Format.nullish(),
});

/** The results of parallel tool calls must come back in one turn. */
function joinTurns(turns: { role: string; content: object[] }[]): { role: string; content: object[] }[] {
  const joined: typeof turns = [];
  for (const { role, content } of turns) {
    const last = joined.at(-1);
    if (last?.role === role) last.content.push(...content);
    else if (content.length) joined.push({ role, content: [...content] });
  }
  return joined;
}

/** Parameters that it does not know, such as `thinking`, go as they are, for the API to take or to refuse by name. */
export function toMessagesRequest(request: ChatRequest): object {
  const parsed = Request.safeParse(request);
  if (!parsed.success)
    throw new NotCompleted('provider_refused', `Anthropic cannot take this request. ${describeIssues(parsed.error)}`);
  const { messages, tools, tool_choice, parallel_tool_calls, response_format, reasoning_effort, ...others } =
    parsed.data;
  const { max_completion_tokens, max_tokens, stop, user, output_config, seed, n, stream_options, ...params } = others;

  const system = messages.filter(({ role }) => role === 'system').flatMap(({ content }): object[] => content);
  const turns = joinTurns(messages.filter(({ role }) => role !== 'system'));
  const output = {
    ...(isJsonObject(output_config) && output_config),
    ...(response_format && { format: response_format }),
    ...(typeof reasoning_effort === 'string' && { effort: reasoning_effort }),
  };
  const oneAtATime = parallel_tool_calls === false && tools?.length && tool_choice?.type !== 'none';
  const body = {
    // The API needs a turn to answer, and a prompt may be a system message alone.
    ...(turns.length
      ? { system: system.length ? system : null, messages: turns }
      : { messages: [{ role: 'user', content: system }] }),
    max_tokens: max_completion_tokens ?? max_tokens ?? DEFAULT_MAX_TOKENS,
    stop_sequences: typeof stop === 'string' ? [stop] : stop,
    metadata: user && { user_id: user },
    tools,
    tool_choice: oneAtATime ? { type: 'auto', ...tool_choice, disable_parallel_tool_use: true } : tool_choice,
    output_config: Object.keys(output).length ? output : null,
    ...params,
  };
  return Object.fromEntries(Object.entries(body).filter(([, value]) => value !== null));
}
