import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { countDataPoints, decodeLogs, decodeSpans } from '../../server/src/ingest/otlp/decode.ts';
import { readLogs } from '../../server/src/ingest/otlp/logs.ts';
import { encodeProtobuf } from '../../server/src/ingest/otlp/protobuf.ts';
import { readSpan } from '../../server/src/ingest/otlp/span.ts';
import { AppError } from '../../server/src/lib/errors.ts';
import { previewsOf } from '../../server/src/traces/contents.ts';
import { chat, log, logRequest, request, span, traceIdOf } from '../support/otlp.ts';
import { ROOT } from '../support/process.ts';

const TRACE = traceIdOf('fuzz');
const RUNS = { seed: 4318, numRuns: 2000 };

// Random names would meet no convention, so the words come from the source, and new ones are tried unasked.
const folder = join(ROOT, 'server/src/ingest/otlp');
const source = readdirSync(folder, { recursive: true })
  .filter((name) => name.endsWith('.ts'))
  .map((name) => readFileSync(join(folder, name), 'utf8'))
  .join('');
const quoted = [...new Set(source.match(/(?<=')[\w@][\w./-]*(?=')/g))];
const oneOf = (words) => fc.nat(words.length - 1).map((index) => words[index]);

const KEYS = `role type content parts text tool_calls function name message messages choices output input system
  kwargs args id metadata documents source additional_kwargs toString valueOf __proto__`.split(/\s+/);
const key = oneOf(KEYS);
const word = fc.oneof(oneOf(quoted), oneOf(['user', 'assistant', 'tool', 'text', 'tool_call', 'reasoning', '']));
const scalar = fc.oneof(word, word, fc.integer(), fc.double(), fc.boolean());

const nested = (leaf) =>
  fc.letrec((tie) => ({
    value: fc.oneof({ maxDepth: 4 }, leaf, tie('object'), fc.array(tie('object'), { maxLength: 2 }), fc.array(leaf)),
    object: fc.dictionary(key, tie('value'), { maxKeys: 4, noNullPrototype: true }),
  })).value;
const anyJson = nested(fc.option(scalar));
const value = fc.oneof(
  nested(scalar),
  anyJson.map((part) => JSON.stringify(part)),
);
const name = fc
  .tuple(oneOf(quoted.filter((text) => text.includes('.'))), fc.oneof(fc.constant([]), fc.array(key, { maxLength: 2 })))
  .map(([prefix, path]) => (path.length ? [prefix, 0, ...path].join('.') : prefix));
const attributes = fc.dictionary(name, value, { minKeys: 4, maxKeys: 12 });

function ingest(body) {
  const spans = decodeSpans(body).valid.map(({ value }) => readSpan(value));
  for (const { payload } of spans) previewsOf(payload);
  return spans;
}
const ingestLogs = (body) => readLogs(decodeLogs(body).valid.map(({ value }) => value));

function expectOnlyRefusals(body) {
  for (const take of [ingest, ingestLogs, countDataPoints]) {
    try {
      take(body);
    } catch (error) {
      expect(error).toBeInstanceOf(AppError);
    }
  }
}

test('no attribute, event or log body of any type costs a record', () => {
  const kind = fc.constantFrom({}, chat(1), { 'gen_ai.operation.name': 'retrieval' });
  const eventName = oneOf(['gen_ai.choice', 'gen_ai.user.message', 'gen_ai.details', 'db.query.result', 'exception']);
  const records = fc.record({ kind, own: attributes, name: eventName, body: value });
  const property = fc.property(records, ({ kind, own, name, body }) => {
    const events = [{ name, content: body, message: body }];
    expect(ingest(request([span(TRACE, { ...kind, ...own, events })]))).toHaveLength(1);
    expect(ingestLogs(logRequest([log(TRACE, { ...own, name, body })]))).toHaveLength(1);
  });
  fc.assert(property, RUNS);
});

test('no conversation of any shape costs a span', () => {
  const part = fc.record({ type: word, text: anyJson, name: anyJson, content: anyJson }, { requiredKeys: ['type'] });
  const parts = fc.array(part, { maxLength: 2 });
  const message = fc.record({ role: word, content: fc.oneof(anyJson, parts), tool_calls: parts }, { requiredKeys: [] });
  const property = fc.property(fc.array(fc.oneof(message, part), { maxLength: 4 }), (messages) => {
    const given = JSON.stringify(messages);
    const content = { 'gen_ai.input.messages': given, 'gen_ai.system_instructions': given, 'output.value': given };
    expect(ingest(request([span(TRACE, { ...chat(1), ...content })]))).toHaveLength(1);
  });
  fc.assert(property, RUNS);
});

const SPAN = span(TRACE, { ...chat(1), list: [{ a: 0.5 }], events: [{ name: 'gen_ai.choice' }], status: { code: 2 } });
const LOG = log(TRACE, { name: 'gen_ai.choice', body: { message: { content: 'Hi' } } });

test('a JSON body with any field replaced is read or refused', () => {
  const placesIn = (part) =>
    part && typeof part === 'object' ? Object.keys(part).flatMap((at) => [[part, at], ...placesIn(part[at])]) : [];
  const property = fc.property(fc.nat(), anyJson, (index, replacement) => {
    const body = structuredClone({ ...request([SPAN]), ...logRequest([LOG]) });
    const places = placesIn(body);
    const [parent, at] = places[index % places.length];
    parent[at] = replacement;
    expectOnlyRefusals(body);
    expectOnlyRefusals(replacement);
  });
  fc.assert(property, RUNS);
});

test('a protobuf body with any bytes changed, or cut short, is read or refused', () => {
  const ids = { traceId: Buffer.from(TRACE, 'hex'), spanId: Buffer.alloc(8, 1) };
  const traces = encodeProtobuf('Traces', request([{ ...SPAN, ...ids }]));
  const logs = encodeProtobuf('Logs', logRequest([{ ...LOG, ...ids }]));
  expect([...ingest(traces), ...ingestLogs(logs)]).toHaveLength(2);

  const changes = fc.array(fc.tuple(fc.nat(), fc.nat(255)), { maxLength: 4 });
  const property = fc.property(fc.constantFrom(traces, logs), changes, fc.nat(400), (whole, bytes, length) => {
    const body = Buffer.from(whole);
    for (const [index, byte] of bytes) body[index % body.length] = byte;
    expectOnlyRefusals(body);
    expectOnlyRefusals(body.subarray(0, length));
  });
  fc.assert(property, RUNS);
});
