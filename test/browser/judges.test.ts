import { expect } from 'vitest';
import { trace, thumb } from '../support/client.ts';
import { JUDGE_MODEL, verdict } from '../support/model.ts';
import { button, download, expectRefusal, field, fill, goTo, region, test, textOf, title } from './fixtures.ts';

const POLITE = { criterion: 'Is polite.', model: JUDGE_MODEL };
const questionOf = ({ body }) => JSON.parse(body.messages.at(-1).content);
const link = (scope, name) => scope.getByRole('link', { name, exact: true });
const casesOf = (count, expectations) =>
  Array.from({ length: count }, (_, n) => ({ id: `c${n}`, input: `question ${n}`, expect: expectations }));

/** Twenty good outputs, ten that any judge fails, and ten that only a strict one does. */
const LABELS = Array.from({ length: 40 }, (_, n) => ({
  input: `question ${n}`,
  output: ['Gladly.', 'Of course.', 'Go away.', 'Whatever.'][n % 4],
  label: n % 4 < 2 ? 'pass' : 'fail',
  comment: n % 4 === 3 ? 'Dismissive' : '',
}));
const lenientUnlessTold = (call) =>
  verdict(!(call.text.includes('Be strict') ? /away|Whatever/ : /away/).test(questionOf(call).output), 'As I read it.');

async function calibrate(api, name, labels = LABELS) {
  await api.post(`/api/judges/${name}/labels`, labels);
  await api.finished(`/api/runs/${(await api.post(`/api/judges/${name}/calibrations`, {})).id}`);
}

test('a judge is created, measured on imported labels, and bettered', async ({ page, open, api, model, errors }) => {
  model.script = lenientUnlessTold;
  await open('/judges');
  await button(page, 'New judge').click();
  await fill(page, { Name: 'polite/1', Criterion: POLITE.criterion, Model: JUDGE_MODEL });
  await button(page, 'Create judge').click();
  await title(page).toBe('polite/1');
  await textOf(region(page, 'Result')).toContain('Not calibrated');

  await link(page, 'Labels').click();
  await button(page, 'Import').click();
  const upload = async (rows) => {
    const buffer = Buffer.from(['input,output,label,comment', ...rows].join('\n'));
    await field(page, 'File').setInputFiles({ name: 'labels.csv', mimeType: 'text/csv', buffer });
    await button(page, 'Import labels').click();
  };
  await upload(['a,b,maybe,']);
  await textOf(page.getByRole('dialog')).toContain('must be pass or fail');
  await expectRefusal(errors, 400);
  await upload(LABELS.map((label) => Object.values(label).join()));
  await textOf(page.getByRole('main')).toContain('Saved 40 labels on 40 outputs');
  expect((await download(page, 'Export JSONL')).trim().split('\n')).toHaveLength(40);

  let release;
  const held = new Promise((resolve) => (release = resolve));
  model.script = (call) => held.then(() => lenientUnlessTold(call));
  await link(page, 'Agreement').click();
  await button(page, 'Calibrate').click();
  await field(page, 'Cost cap in USD').fill('1');
  await button(page, 'Start calibrating').click();
  await textOf(page.getByRole('dialog')).toContain('has no price');
  await expectRefusal(errors, 400);
  await field(page, 'Cost cap in USD').fill('');
  await button(page, 'Start calibrating').click();
  await textOf(region(page, 'Result')).toContain('0 of 40 labelled outputs judged');
  release();
  await textOf(region(page, 'Result')).toContain('agrees with 30 of 40 labels, and lets 10 of 20 bad outputs through');
  await textOf(page.getByRole('table', { name: 'All labels: 40' })).toMatch(
    /20 agreed\s+0 false fails[^]*10 false passes\s+10 agreed/,
  );
  await textOf(region(page, 'False-pass rate')).toMatch(/50%\s+likely 29.9% to 70.1%/);

  const { reserved } = await api.get('/api/judges/polite%2F1/agreement');
  await link(page, 'Disagreements').click();
  const mistakes = region(page, 'Disagreements').getByRole('listitem');
  await expect.poll(() => mistakes.count()).toBe(10 - reserved.fp);
  await textOf(mistakes.first()).toMatch(/False pass[^]*Whatever[^]*As I read it[^]*Dismissive/);

  await button(page, 'Edit').click();
  await field(page, 'Instructions').fill('Be strict.');
  await button(page, 'Save as a new version').click();
  await textOf(region(page, 'Result')).toContain('Version 2 has no verdict on 40 labelled outputs');
  await button(page, 'Calibrate').click();
  await button(page, 'Start calibrating').click();
  await textOf(page.getByRole('table', { name: 'By version' })).toMatch(
    /Version 1\s+40\s+0.50[^]*Version 2\s+40\s+1.00/,
  );

  await link(page, 'Versions').click();
  await page.getByRole('button', { name: 'Version 1' }).click();
  await button(page, 'Use this version again').click();
  await textOf(region(page, 'Result')).toContain('agrees with 30 of 40');

  const [{ id }] = await api.all('/api/judges/polite%2F1/disagreements');
  await api.put(`/api/labels/${id}`, { label: 'pass' });
  await link(page, 'Agreement').click();
  await page.reload();
  await textOf(page.getByRole('main')).toContain("1 label changed after the judge's verdict could be seen");
  await textOf(region(page, 'Agreement beyond luck')).toMatch(/All labels\s+0.54[^]*Before labels were changed\s+0.50/);

  await goTo(page, 'Judges');
  await textOf(page.getByRole('table', { name: 'Judges' })).toMatch(/0.54\s+47.4%\s+40\s+1 changed after a verdict/);
  await button(page, 'New judge').click();
  await fill(page, { Name: 'polite/1', Criterion: 'Other.', Model: 'other' });
  await button(page, 'Create judge').click();
  await textOf(page.getByRole('dialog')).toContain('There is already a judge');
});

test('the judge of rubrics is flagged for liking long outputs, and those of its own family', async ({
  page,
  open,
  api,
  model,
}) => {
  model.script = (call) => verdict(questionOf(call).output.length > 20 !== questionOf(call).input.endsWith('0'));
  const labels = LABELS.map(({ input, label }, n) => ({
    ...{ input, label, criterion: 'Is polite.', answerModel: JUDGE_MODEL, labeller: 'Scripted labeller' },
    output: 'Word. '.repeat(n % 2 ? 9 : 1),
  }));
  await calibrate(api, 'rubric', labels);
  await open('/judges/rubric');
  await textOf(page.getByRole('main')).toMatch(/labels are scripted[^]*favours long outputs[^]*its own family/);
  expect(await button(page, 'Edit').count()).toBe(0);
});

test("labels given by keyboard correct a run's pass rate, and take a second opinion", async ({
  page,
  open,
  api,
  model,
}) => {
  await api.put('/api/judges/polite', POLITE);
  await api.dataset(casesOf(4, { judges: ['polite'] }));
  await api.prompt('v1', 'Answer.');
  const answers = ['Gladly.', 'Of course.', 'Whatever.', 'Go away.'];
  model.script = (call) => (call.model === JUDGE_MODEL ? lenientUnlessTold(call) : answers[call.text.at(-1)]);
  const run = await api.run('v1', { repeats: 1 });

  await open(`/runs/${run.id}`);
  await textOf(region(page, 'Judges')).toContain('Not calibrated');
  await textOf(page.getByRole('main')).toContain('Judge “polite” failed 1 time');
  await link(page, 'Label 4 outputs').click();

  const output = page.getByRole('group', { name: 'Output' });
  const keyFor = async () => (/Gladly|course/.test(await output.innerText()) ? 'p' : 'f');
  const [first, right] = [await output.innerText(), await keyFor()];
  expect(await page.getByRole('main').innerText()).not.toContain('As I read it');
  await page.keyboard.press('c');
  await page.keyboard.type('pass or fail?');
  await page.keyboard.press('Enter');
  await page.keyboard.press(right === 'p' ? 'f' : 'p');
  await textOf(field(page, 'Last label')).toMatch(/The judge (dis)?agrees|is reserved/);
  await textOf(output).not.toBe(first);
  await page.keyboard.press('u');
  await textOf(output).toBe(first);
  await page.keyboard.press(right);
  for (let [answered, previous] = [1, first]; answered < 4; answered++) {
    await textOf(output).not.toBe(previous);
    previous = await output.innerText();
    await page.keyboard.press(await keyFor());
  }
  await textOf(page.getByRole('main')).toContain('Nothing left to label');
  const labels = await api.all('/api/judges/polite/labels');
  expect(labels.flatMap(({ comment }) => comment ?? [])).toEqual(['pass or fail?']);

  await link(page, 'the corrected pass rate').click();
  await textOf(region(page, 'Corrected pass rate')).toMatch(/4 labels\s+50%[^]*As judged, 75%/);

  await api.post('/api/judges/polite/labels', [{ ...LABELS[0], labeller: 'Someone else' }]);
  await link(page, 'polite, version 1').click();
  await link(page, 'Give second opinions').click();
  await output.waitFor();
  await page.keyboard.press('f');
  await textOf(page.getByRole('main')).toContain('No output has exactly one label from someone else');
  await link(page, 'polite').click();
  await textOf(region(page, 'Between people')).toContain('agreed on 0 of 1 output');
});

test('cases name judges, a dataset asks for agreement, and a release check says what it lacks', async ({
  page,
  open,
  api,
  model,
}) => {
  model.script = lenientUnlessTold;
  for (const name of ['brief', 'polite']) await api.put(`/api/judges/${name}`, POLITE);
  await calibrate(api, 'polite');
  await api.dataset(
    [...casesOf(1, { judges: ['brief'] }), { id: 'h', input: 'sealed', split: 'held-out', expect: {} }],
    {
      minKappa: 0.6,
    },
  );

  await open('/datasets/d?case=c0');
  await button(page, 'Edit case').click();
  const choices = page.getByRole('group', { name: 'Judges' });
  await textOf(choices).toMatch(/polite\s+Misses 50% of bad outputs[^]*brief\s+Not calibrated/);
  await field(choices, 'polite').check();
  await page.getByRole('dialog').getByRole('button', { name: 'Save' }).click();
  await expect
    .poll(async () => (await api.get('/api/datasets/d/cases/c0')).expect)
    .toEqual({ judges: ['brief', 'polite'] });

  await button(page, 'Settings').click();
  expect(await field(page, 'Minimum agreement of judges').inputValue()).toBe('0.6');
  await field(page, 'Minimum agreement of judges').fill('0.7');
  await button(page, 'Save settings').click();
  await expect.poll(async () => (await api.get('/api/datasets/d')).minKappa).toBe(0.7);

  await api.prompt('v1', 'Answer.');
  await api.prompt('v2', 'Answer well.');
  const check = await api.releaseCheck('v2', 'v1');
  await page.goto(`${api.url}/#/release-checks/${check.id}`);
  await textOf(region(page, 'Result')).toContain('a kappa of 0.7 or more');
  await textOf(region(page, 'Judges')).toMatch(/brief, version 1\s+Not calibrated[^]*polite, version 1\s+Calibrated/);

  await api.post('/api/traces', trace('t', { output: 'Go away.' }));
  await api.post('/api/feedback', thumb('t', 'down'));
  await goTo(page, 'Review');
  await field(choices, 'polite').check();
  await button(page, 'Try the judge').click();
  await textOf(field(page, 'Trial')).toMatch(/Catches this answer[^]*Judge “polite”/);
});

test('stored answers are graded again, and compared head to head', async ({ page, open, api, model }) => {
  await api.put('/api/judges/polite', POLITE);
  await api.dataset(casesOf(3, { judges: ['polite'] }));
  await api.prompt('v1', 'Whatever.');
  await api.prompt('v2', 'Gladly.');
  model.script = (call) => {
    if (call.model !== JUDGE_MODEL) return call.body.messages[0].content;
    const { input, A } = questionOf(call);
    if (!A) return lenientUnlessTold(call);
    const prefersA = input === 'question 0' || A.output === 'Gladly.';
    return JSON.stringify({ reasoning: 'It is kinder.', verdict: prefersA ? 'A' : 'B' });
  };
  const [baseline, candidate] = [await api.run('v1', { repeats: 1 }), await api.run('v2', { repeats: 1 })];
  await api.put('/api/judges/polite', { ...POLITE, instructions: 'Be strict.' });
  model.calls.length = 0;

  await open(`/runs/${baseline.id}`);
  await textOf(region(page, 'Result')).toContain('passed 100%');
  await button(page, 'Grade again').click();
  await button(page, 'Start grading').click();
  await textOf(region(page, 'Result')).toContain('3 cases never passed');
  await link(page, 'an earlier run').waitFor();
  expect(model.calls.map((call) => call.model)).toEqual(Array(3).fill(JUDGE_MODEL));

  await page.goto(`${api.url}/#/comparison?baseline=${baseline.id}&candidate=${candidate.id}`);
  await button(page, 'Ask a judge').click();
  await button(page, 'Start comparing').click();
  await textOf(region(page, 'Result')).toContain(
    'the candidate won 2 and the baseline 0. That is too few wins to tell.',
  );
  await textOf(page.getByRole('main')).toMatch(/position alone\s+33.3%\s+1 tie, 1 for the answer shown first/);
  await page.getByRole('button', { name: 'Tie, by position' }).click();
  await textOf(region(page, 'Cases')).toMatch(/Whatever[^]*Gladly[^]*baseline is better[^]*candidate is better/);
});
