import { expect, test } from 'vitest';
import { sendJson } from '../support/loopback.ts';
import { traced } from '../support/model.ts';
import { replies } from '../support/responses.ts';

const VECTOR = [0.15625, -0.8125];
const BASE64 = Buffer.from(new Float32Array(VECTOR).buffer).toString('base64');
const list = (embedding: unknown) =>
  replies({ model: 'embed-1-0901', data: [{ index: 0, embedding }], usage: { prompt_tokens: 4, total_tokens: 4 } });

test.each([
  [undefined, BASE64, 'Hi'],
  ['float' as const, VECTOR, ['Hi', 'there']],
])(
  'embeddings in the format %s reach the app, and only their input and usage are sent',
  async (format, sent, input) => {
    const { goldtrace, openai, backend, onlySpan } = await traced(list(sent));
    const result = await openai.embeddings.create({ model: 'embed-1', input, encoding_format: format });

    expect(result.data[0]?.embedding).toEqual(VECTOR);
    expect(await onlySpan()).toMatchObject({
      ...{ traceId: goldtrace.traceIdOf(result), name: 'embeddings embed-1', input, output: undefined },
      attributes: {
        'gen_ai.operation.name': 'embeddings',
        'gen_ai.response.model': 'embed-1-0901',
        'gen_ai.usage.input_tokens': 4,
      },
    });
    for (const trace of [BASE64, '0.15625']) expect(backend.requests[0]?.body).not.toContain(trace);
  },
);

test('asResponse() works, and a failure is traced with its exception', async () => {
  const { openai, spans } = await traced([
    list(BASE64),
    (reply) => sendJson(reply, 400, { error: { message: 'Long' } }),
  ]);
  const create = () => openai.embeddings.create({ model: 'embed-1', input: 'Hi' });

  expect(await (await create().asResponse()).text()).toContain(BASE64);
  await expect(create()).rejects.toThrow('Long');
  expect(await spans()).toMatchObject([
    { attributes: { 'gen_ai.usage.input_tokens': 4 } },
    { status: { code: 2 }, events: [{ name: 'exception', attributes: { 'exception.type': 'BadRequestError' } }] },
  ]);
});
