import { expect } from 'vitest';
import { trace } from '../support/client.ts';
import { test } from '../support/fixtures.ts';
import { listen } from '../support/listener.ts';
import { expectEachDrawOnce, prepareRuns, startRun } from './load.ts';

const event = (delta, finish_reason = null) =>
  `data: ${JSON.stringify({ model: 'gpt-4o-mini', choices: [{ index: 0, delta, finish_reason }] })}\n\n`;
const begin = (response) => response.writeHead(200, { 'content-type': 'text/event-stream' });
// Taken for a whole answer, it would fail its case.
const HALF = event({ role: 'assistant', content: 'o' });

const FAULTS = {
  'never answers': () => undefined,
  'stalls in a stream': (response) => void begin(response).write(HALF),
  'cuts the connection in a stream': (response) => void begin(response).write(HALF, () => response.destroy()),
  'ends a stream early': (response) => void begin(response).end(HALF),
  'limits the rate': () => ({ status: 429, body: { error: { message: 'Slow down.', code: 'rate_limit_exceeded' } } }),
};
const answer = (response) => void begin(response).end(`${HALF}${event({ content: 'k' }, 'stop')}data: [DONE]\n\n`);

const serveOn = (installation, provider) =>
  installation.serve({ env: { OPENAI_BASE_URL: provider.url, GOLDTRACE_MODEL_TIMEOUT_SECONDS: '2' } });

test('a provider that hangs, cuts streams and limits the rate is asked again, and no half answer is graded', async ({
  installation,
}) => {
  const faults = Object.values(FAULTS);
  const provider = await listen(({ count, response }) => (faults[count - 1] ?? answer)(response));
  const { api } = await serveOn(installation, provider);
  await prepareRuns(api);
  await expectEachDrawOnce(api, await startRun(api));
  expect(provider.requests.length).toBeGreaterThanOrEqual(60 + faults.length);
});

test('a fault that lasts leaves its draw not completed, while traces go on, and a resume finishes the run', async ({
  installation,
}) => {
  let mended = false;
  const provider = await listen(({ body, response }) =>
    (mended ? answer : FAULTS[body.messages.at(-1).content])(response),
  );
  const { api } = await serveOn(installation, provider);
  await api.dataset(Object.keys(FAULTS).map((input, i) => ({ id: `c${i}`, input, expect: { mustInclude: ['ok'] } })));
  await api.prompt('v1', 'Answer.');
  const { id } = await api.post('/api/runs', { dataset: 'd', prompt: 'p', version: 'v1', repeats: 1 });
  expect(await api.post('/api/traces', trace('t'))).toMatchObject({ accepted: 1 });
  expect(await api.finished(`/api/runs/${id}`)).toMatchObject({ status: 'incomplete', notCompleted: 5, completed: 0 });

  mended = true;
  await api.post(`/api/runs/${id}/resume`, {});
  expect(await api.finished(`/api/runs/${id}`)).toMatchObject({ status: 'complete', completed: 5, passRate: 1 });
});
