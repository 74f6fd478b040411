import { expect } from 'vitest';
import { test } from '../support/fixtures.ts';
import { byCell, labelFromQueue, labelsFor, POLITE, scripted } from '../support/judging.ts';
import { onServer, until } from './growth.ts';
import { CASES } from './load.ts';

test('judges', ({ installation, model }) =>
  onServer('Labels and judges', installation, CASES, async ({ size, step, api, reads, connect, settle }) => {
    const script = scripted(byCell, (input) => (input.endsWith('0') ? 'tn' : 'tp'));
    model.script = (call) => ((model.calls.length = 0), script(call));
    async function complete(path, request) {
      const { id } = await api.post(path, request);
      await until(() => api.get(`/api/runs/${id}`), { status: 'complete' });
      return id;
    }

    await api.put('/api/judges/polite', POLITE);
    const labels = labelsFor({ tp: 0.7 * size, fn: 0.1 * size, fp: 0.1 * size, tn: 0.1 * size });
    await step('Import the labels', () => api.post('/api/judges/polite/labels', labels));
    await step('Calibrate on them', () => complete('/api/judges/polite/calibrations', {}));

    const caseOf = (_, i) => ({ id: `c${i}`, input: `Question ${i}`, expect: { judges: ['polite'] } });
    await api.dataset(Array.from({ length: size / 2 }, caseOf));
    await api.prompt('v1', 'Answer.');
    const request = { dataset: 'd', prompt: 'p', version: 'v1', repeats: 1 };
    const runId = await step('A judged run of half as many cases', () => complete('/api/runs', request));
    await settle();

    await reads({
      'The list of judges': '/api/judges',
      Agreement: '/api/judges/polite/agreement',
      Disagreements: '/api/judges/polite/disagreements',
      'A page of labels': '/api/judges/polite/labels',
      'Export the labels': '/api/judges/polite/label-export?format=csv',
      "The run's report": `/api/runs/${runId}`,
    });
    const label = () => labelFromQueue(api, { runId }, () => 'pass', 1);
    expect(await step('Take an output from the queue and label it', label, { times: 5 })).toHaveLength(1);
    const tool = await connect();
    await tool('list_judges');
    await tool('get_judge_agreement', { judge: 'polite' });
  }));
