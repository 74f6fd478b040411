import { createHash } from 'node:crypto';
import { request } from 'node:http';
import { text as readText } from 'node:stream/consumers';
import { ProtobufTraceSerializer } from '@opentelemetry/otlp-transformer';
import { TICKETS } from '../../server/src/demo/tickets.ts';
import { lacksReferenceData, readReference } from '../support/reference.ts';

const SENTENCES = lacksReferenceData
  ? TICKETS.flatMap(({ text }) => text.split(/(?<=[.?]) /))
  : readReference('banking77/test.jsonl').map(({ text }) => text);
export const TEXT_SOURCE = lacksReferenceData ? "the demo's tickets, which repeat a lot" : 'BANKING77';
export const MONTH_MS = 30 * 24 * 3600 * 1000;

let state = 1;
export const random = () => (state = (state * 48271) % 2147483647) / 2147483647;

export function text(bytes) {
  let result = '';
  for (let length = 0; length < bytes - 30; length = Buffer.byteLength(result))
    result += `${SENTENCES[Math.floor(random() * SENTENCES.length)]} `;
  return result;
}

export const traceIdAt = (i) => createHash('md5').update(String(i)).digest('hex');
const parts = (role, content) => ({ role, parts: [{ type: 'text', content }] });
const hrTime = (ms) => [Math.floor(ms / 1000), Math.floor((ms % 1000) * 1e6)];
const resource = { attributes: { 'service.name': 'bank' } };
const instrumentationScope = { name: 'bench' };

/** A model call with about 2 KB of text, as OpenTelemetry's SDK holds it. */
export function chatSpan(i, startMs, { traceId = traceIdAt(i), spanId = 1, parentId, system, ...attributes } = {}) {
  const context = (id) => ({ traceId, spanId: id.toString(16).padStart(16, '0'), traceFlags: 1 });
  // One word of its own for each trace, one for every thousandth, and now and then an address to redact.
  const opening = `Ticket n${i}x${i % 1000 ? '' : ' escalated'}${i % 50 ? '' : ` from customer${i}@example.com`}.`;
  return {
    name: 'chat gpt-4o-mini',
    kind: 2,
    spanContext: () => context(spanId),
    parentSpanContext: parentId && context(parentId),
    startTime: hrTime(startMs),
    endTime: hrTime(startMs + 200 + random() * 2000),
    status: { code: i % 200 === 7 ? 2 : 0 },
    links: [],
    events: [],
    resource,
    instrumentationScope,
    attributes: {
      'gen_ai.operation.name': 'chat',
      'gen_ai.provider.name': 'openai',
      'gen_ai.request.model': 'gpt-4o-mini',
      'gen_ai.usage.input_tokens': 300 + (i % 211),
      'gen_ai.usage.output_tokens': 80 + (i % 97),
      'gen_ai.input.messages': JSON.stringify([
        ...(system ? [parts('system', system)] : []),
        parts('user', `${opening} ${text(1400)}`),
      ]),
      'gen_ai.output.messages': JSON.stringify([parts('assistant', text(600))]),
      'goldtrace.feature': ['support', 'summary', 'triage'][i % 3],
      'goldtrace.prompt_version': `v${i % 5}`,
      'session.id': `session-${Math.floor(i / 4)}`,
      'user.id': `user-${i % 1000}`,
      ...attributes,
    },
  };
}

export const otlpBody = (spans) => Buffer.from(ProtobufTraceSerializer.serializeRequest(spans));

/** Requests of 100 one-span traces each. `timeOf` gives a trace's start. */
export const otlpBodies = (first, count, timeOf, options) =>
  Array.from({ length: count / 100 }, (_, request) =>
    otlpBody(
      Array.from({ length: 100 }, (_, place) => first + 100 * request + place).map((i) =>
        chatSpan(i, timeOf(i), options),
      ),
    ),
  );

/** Not `fetch`, which would take a tenth of the two cores for itself. */
export const sender = (url, headers) => (body) =>
  new Promise((resolve, reject) => {
    const options = { method: 'POST', headers: { 'content-type': 'application/x-protobuf', ...headers } };
    const onReply = async (reply) => {
      const said = await readText(reply);
      if (reply.statusCode === 200) resolve();
      else reject(new Error(`${reply.statusCode} ${said}`));
    };
    request(url, options, onReply).on('error', reject).end(body);
  });
