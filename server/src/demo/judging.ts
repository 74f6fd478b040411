import type { ApiClient } from '../client/api-client.ts';
import type { DevCase } from '../datasets/schemas.ts';
import { RUBRIC } from '../engine/grading.ts';
import type { LabelsSaved } from '../judges/labels/schemas.ts';
import type { Agreement, Disagreement, JudgeVersion } from '../judges/schemas.ts';
import type { Page } from '../lib/paging.ts';
import { percent, plural } from '../lib/text.ts';
import type { RunSummary, Started } from '../runs/schemas.ts';
import { SCRIPTED_LABELS } from './scripted-labels.ts';

const JUDGE = 'faithful';
const PATH = `/api/judges/${JUDGE}`;
const CRITERION = 'The summary says only what the ticket says.';

/** What the second version adds. */
export const STRICTER = 'Fail a summary that adds a promise, a threat or a cause that the ticket does not state.';

async function calibrate(api: ApiClient): Promise<string> {
  const { id } = await api.call<Started>('POST', `${PATH}/calibrations`, {});
  await api.wait(`/api/runs/${id}`);
  const { version, kappa, fp, tn, falsePassRate } = await api.call<Agreement>('GET', `${PATH}/agreement`);
  if (kappa === null || falsePassRate === null) return `Version ${version} gave too few verdicts to measure.`;
  return `Version ${version}: kappa ${kappa.toFixed(2)}. It passes ${fp} of ${fp + tn} bad summaries (${percent(falsePassRate)}).`;
}

/** Has the dev cases name the judge, and grades the runs again, which fills the labelling queue and keeps them comparable. */
async function putToUse(api: ApiClient, dataset: string): Promise<void> {
  const cases = `/api/datasets/${dataset}/cases`;
  for (const { id, revision, expect } of (await api.call<Page<DevCase>>('GET', cases)).items)
    await api.call('PATCH', `${cases}/${encodeURIComponent(id)}`, { revision, expect: { ...expect, judges: [JUDGE] } });
  for (const run of (await api.call<Page<RunSummary>>('GET', `/api/runs?dataset=${dataset}`)).items.reverse()) {
    const { id } = await api.call<Started>('POST', `/api/runs/${run.id}/regrade`, {});
    await api.wait(`/api/runs/${id}`);
  }
}

/** A lenient judge, one of its mistakes, and a better version. */
export async function measureJudge(api: ApiClient, dataset: string, say: (text: string) => void): Promise<void> {
  const { model, provider } = await api.call<JudgeVersion>('GET', `/api/judges/${RUBRIC}`);
  const definition = { criterion: CRITERION, model, provider };
  await api.call('PUT', PATH, definition);
  const { outputs } = await api.call<LabelsSaved>('POST', `${PATH}/labels`, SCRIPTED_LABELS);
  say(`${plural(outputs, 'output')} with scripted labels, which no person gave.`);
  say(await calibrate(api));

  const [mistake] = (await api.call<Page<Disagreement>>('GET', `${PATH}/disagreements?limit=1`)).items;
  if (mistake) say(`It ${mistake.human === 'fail' ? 'passed' : 'failed'} "${mistake.output}"`);

  await api.call('PUT', PATH, { ...definition, instructions: STRICTER });
  say(await calibrate(api));
  await putToUse(api, dataset);
  say('The dev cases now name this judge. Their answers wait in the labelling queue for you.');
}
