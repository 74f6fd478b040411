import { JUDGE_MODEL, verdict } from './model.ts';

export const POLITE = { criterion: 'Is polite.', model: JUDGE_MODEL };

/** A script for the model. `judge` gets what a judge was shown and returns its verdict, or its whole reply. */
export const scripted =
  (judge, answer = () => 'ok') =>
  (call) => {
    if (!call.model.includes('judge')) return answer(call.body.messages.at(-1).content, call);
    const said = judge(JSON.parse(call.body.messages[1].content), call);
    return typeof said === 'boolean' ? verdict(said) : said;
  };

/** Labels whose output names their cell of the table, so that `byCell` can judge them. */
export const labelsFor = (table) =>
  Object.entries(table).flatMap(([cell, count]) =>
    Array.from({ length: count }, (_, i) => ({
      input: `Question ${cell} ${i}`,
      output: `${cell} ${i}`,
      label: /tp|fn/.test(cell) ? 'pass' : 'fail',
    })),
  );
export const byCell = ({ output }) => /^(tp|fp)/.test(output);

export async function calibrate(api, name = 'polite') {
  const { id } = await api.post(`/api/judges/${name}/calibrations`, {});
  return api.finished(`/api/runs/${id}`);
}

/** Labels what the queue offers, up to `count` outputs, and returns them. */
export async function labelFromQueue(api, request, labelOf, count = Infinity) {
  const labelled = [];
  while (labelled.length < count) {
    const { item } = await api.post('/api/label-queue/next', request);
    if (!item) break;
    labelled.push({ item, reply: await api.put(`/api/labels/${item.id}`, { label: labelOf(item) }) });
  }
  return labelled;
}
