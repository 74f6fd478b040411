import { stringifyJson, tryParseJson } from '../../lib/json.ts';
import { postTo, readEvents, readText, type Reply } from '../../lib/outbound.ts';
import { Outage } from '../calling.ts';
import { classify, isBillingError } from './failures.ts';
import { billOf, type Choice, Chunk, Completion, Envelope, ErrorBody, type ToolCallDelta } from './openai-wire.ts';
import { type Chat, type Exchange, FAULTS, MAX_REPLY_BYTES, type Server, urlUnder } from './types.ts';

const FINISH_FAULTS = new Map([
  ['length', FAULTS.cutOff],
  ['content_filter', FAULTS.filtered],
]);

type ToolCall = {
  id: string;
  type: 'function';
  function: { name: string; arguments: string };
};

/** Filled in as the reply is read, so that it is known however the reading ends. */
type Billing = Pick<Envelope, 'model' | 'usage'>;

export function failureOf(text: string, { statusCode, headers }: Reply): Error {
  const problem = ErrorBody.safeParse(tryParseJson(text)).data;
  const status = statusCode < 300 ? undefined : statusCode;
  return classify({
    status,
    headers,
    message: `${status ?? 'The provider failed while it answered:'} ${problem?.message || text || 'with no body'}`,
    isBilling: isBillingError(problem),
    param: problem?.param,
  });
}

async function readWhole(reply: Reply, billing: Billing, { onReply }: Exchange): Promise<Choice> {
  const text = await readText(reply, MAX_REPLY_BYTES);
  onReply?.(reply.statusCode, text);
  if (reply.statusCode >= 300) throw failureOf(text, reply);
  const body = tryParseJson(text);
  const { error, ...billed } = Envelope.safeParse(body).data ?? {};
  Object.assign(billing, billed);
  if (error) throw failureOf(text, reply);
  const choice = Completion.safeParse(body).data?.choices[0];
  if (!choice) throw new Outage(`The reply is not a chat completion: ${text}`);
  return choice;
}

function addToolCall(calls: Map<number, ToolCall>, { index, id, function: piece }: ToolCallDelta): void {
  // Without an index, an id starts the next call.
  const place = index ?? (id ? calls.size : calls.size - 1);
  const call = calls.get(place) ?? { id: '', type: 'function', function: { name: '', arguments: '' } };
  call.id = id || call.id;
  call.function.name = piece?.name || call.function.name;
  call.function.arguments += piece?.arguments ?? '';
  calls.set(place, call);
}

async function readStream(reply: Reply, billing: Billing, { onToken }: Exchange): Promise<Choice> {
  const message = { content: '', refusal: '' };
  const calls = new Map<number, ToolCall>();
  let finishReason: string | undefined;
  for await (const data of readEvents(reply, MAX_REPLY_BYTES)) {
    if (data === '[DONE]' || !data) continue;
    const chunk = Chunk.safeParse(tryParseJson(data)).data;
    if (!chunk) throw new Outage(`The stream holds something other than a chat completion: ${data}`);
    // Some servers repeat the usage so far on every chunk.
    billing.usage = chunk.usage ?? billing.usage;
    billing.model = chunk.model || billing.model;
    if (chunk.error) throw failureOf(data, reply);

    const { delta, finish_reason } = chunk.choices?.find(({ index }) => !index) ?? {};
    if (delta?.content || delta?.refusal || delta?.tool_calls?.length) onToken();
    message.content += delta?.content ?? '';
    message.refusal += delta?.refusal ?? '';
    for (const call of delta?.tool_calls ?? []) addToolCall(calls, call);
    finishReason = finish_reason || finishReason;
  }
  if (!finishReason) throw new Outage('The stream ended before the answer did.');
  return { finish_reason: finishReason, message: { ...message, tool_calls: [...calls.values()] } };
}

/** Chat Completions, on OpenAI or a compatible server. */
export function openAiChat({ baseUrl, apiKey, headers }: Server): Chat {
  const post = postTo(urlUnder(baseUrl, '/chat/completions'), {
    ...headers,
    ...(apiKey && { authorization: `Bearer ${apiKey}` }),
  });

  return async ({ stream_options, ...request }, exchange) => {
    const body = request.stream === true ? { ...request, stream_options: { include_usage: true } } : request;
    const reply = await post(stringifyJson(body), exchange.signal);
    const isStream = reply.statusCode < 300 && reply.headers['content-type']?.startsWith('text/event-stream');
    const billing: Billing = {};
    let choice: Choice | undefined;
    try {
      choice = await (isStream ? readStream(reply, billing, exchange) : readWhole(reply, billing, exchange));
    } finally {
      if (choice || billing.usage) exchange.onBill(billOf(billing.model || request.model, billing.usage));
    }

    const { content, refusal, tool_calls = null } = choice.message;
    // OpenRouter reports a failure during generation as a success with this reason.
    if (choice.finish_reason === 'error') throw new Outage('The provider failed while it answered.');
    return {
      model: billing.model || request.model,
      message: { role: 'assistant', content: content || null, refusal: refusal || null, tool_calls },
      fault: refusal ? FAULTS.refused : FINISH_FAULTS.get(choice.finish_reason ?? ''),
    };
  };
}
