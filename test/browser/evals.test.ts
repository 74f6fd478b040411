import { expect } from 'vitest';
import { trace } from '../support/client.ts';
import { casesOf, kindAndCurt, markedIn, test } from './eval-fixtures.ts';
import { button, field, fill, goTo, region, textOf, title } from './fixtures.ts';

test('a run names its flaky cases, the draws that it could not complete, and unpriced calls', async ({
  page,
  open,
  api,
  model,
}) => {
  let calls = 0;
  model.script = () => (calls++ % 2 ? 'yes' : 'no');
  await api.dataset([
    { id: 'wavers', input: { question: 'Well?' }, expect: { mustInclude: ['yes'] } },
    { id: 'lacks-a-variable', input: { other: 'Well?' }, expect: { mustInclude: ['yes'] } },
  ]);
  await api.prompt('v1', 'Answer {{question}}', { model: 'home-made' });
  const { id } = await api.run('v1', { repeats: 4 });

  await open(`/runs/${id}`);

  await textOf(region(page, 'Result')).toMatch(/Incomplete\s+Only 4 of 8 draws/);
  await textOf(page.getByRole('main')).toContain('4 draws: The prompt uses a variable that the case lacks.');
  await textOf(page.getByRole('main')).toMatch(/Cost\s+Unknown\s+4 unpriced calls/);
  await textOf(page.getByRole('button', { name: 'wavers' })).toMatch(/2 of 4 passed\s+Flaky/);
});

test('a run under way shows its progress and can be cancelled', async ({ page, open, api, model }) => {
  model.script = () => new Promise(() => {});
  await api.dataset([{ id: 'c', input: 'Hello', expect: { maxWords: 5 } }]);
  await api.prompt('v1', 'Be kind.');
  await open('/runs');
  await button(page, 'New run').click();
  await button(page, 'Start').click();

  await textOf(region(page, 'Result')).toContain('0 of 3 draws done.');
  await button(page, 'Cancel').click();
  await textOf(region(page, 'Result')).toContain('Cancelled');
  await goTo(page, 'Runs');
  await textOf(page.getByRole('table')).toMatch(/Unknown\s+Cancelled/);
});

test('the estimate follows the form, and names what is missing before anything is spent', async ({
  page,
  open,
  api,
  model,
}) => {
  await api.dataset([...casesOf('card', 4, { tags: ['cards'] }), ...casesOf('loan', 2)]);
  await api.prompt('v1', 'Be kind.');
  await api.prompt('v2', 'Be {{ tone }}.', { model: 'home-made' });
  await api.put('/api/prompts/p/labels/production', { version: 'v1' });
  await api.patch('/api/settings', { budget: { dailyUsd: 5 } });
  await open('/runs');
  await button(page, 'New run').click();

  const estimate = region(page, 'Estimate');
  await textOf(estimate).toMatch(/Draws\s+18[^]*Unknown[^]*\$5\.00[^]*No price is known for home-made/);
  await textOf(estimate).toContain('{{ tone }} has no value in 6 cases.');
  await field(page, 'Answers from').selectOption('process');
  await textOf(page.getByRole('dialog')).toMatch(/goldtrace\.evaluate\(\{\s+dataset: "d"/);
  expect(await button(page, 'Start').isDisabled()).toBe(true);

  await field(page, 'Answers from').selectOption('prompt');
  await field(page, 'Version').selectOption('production');
  await page.getByText('More options').click();
  await fill(page, { 'Draws per case': '2', 'Only these tags': 'cards', 'Sample of cases': '3' });
  await field(page, 'Stream the answers').check();
  await textOf(estimate).toMatch(/Draws\s+6\s+On 3 cases\s+Likely cost\s+\$0\.0/);
  expect(model.calls).toEqual([]);
  await button(page, 'Start').click();

  await textOf(region(page, 'Result')).toContain('p v1 passed 0% of the time on 3 dev cases.');
  await textOf(region(page, 'Pass rate')).toMatch(/cards · 3 cases\s+0%\s+likely 0% to/);
  await textOf(page.getByRole('main')).toMatch(/First token\s+[\d.<]+ m?s/);
});

test('a run that its cap stopped goes on under a higher one', async ({ page, open, api, model }) => {
  await api.dataset(casesOf('card', 4));
  await kindAndCurt(api, model);
  const { id, completed } = await api.run('v1', { maxCostUsd: 0.0002, concurrency: 1 });
  expect(completed).toBeLessThan(12);
  await open(`/runs/${id}`);

  await button(page, 'Resume').click();
  await field(page, 'Cost cap in USD').fill('1');
  await button(page.getByRole('dialog'), 'Resume').click();

  await textOf(region(page, 'Result')).toMatch(/Complete\s+p v1 passed 100%/);
  await textOf(region(page, 'Setup')).toContain('Capped at $1.00');
  expect(model.calls).toHaveLength(12);
});

test('progress gives the cost so far and the time left', async ({ page, open, api, model }) => {
  const waiting = [];
  model.script = () => new Promise((answer) => waiting.push(answer));
  await api.dataset(casesOf('card', 1));
  await api.prompt('v1', 'Be kind.');
  const { id } = await api.post('/api/runs', { dataset: 'd', prompt: 'p', version: 'v1' });
  await open(`/runs/${id}`);
  await textOf(region(page, 'Result')).toContain('0 of 3 draws done.');

  await expect.poll(() => waiting.length).toBe(3);
  waiting[0]('Gladly.');

  await textOf(region(page, 'Result')).toMatch(/1 of 3 draws done\.\s+\$0\.000027 so far\. About \d+ \w+ left\./);
  await button(page, 'Cancel').click();
  await textOf(region(page, 'Result')).toContain('Cancelled');
});

test("a draw of an endpoint shows what it retrieved, and leads to the app's trace", async ({
  page,
  open,
  api,
  app,
}) => {
  app.reply = async (_body, { traceparent }) => {
    await api.post('/api/traces', trace(traceparent.split('-')[1], { output: 'As the app saw it.' }));
    return { output: 'Gladly.', context: [{ id: 'doc-7', text: 'Cards take <b>five</b> days.' }] };
  };
  await api.dataset(casesOf('card', 1));
  await open('/runs');
  await button(page, 'New run').click();
  await field(page, 'Answers from').selectOption('endpoint');
  await field(page, 'Commit').fill('abc123');
  await button(page, 'Start').click();

  await textOf(region(page, 'Result')).toContain('The endpoint app at abc123 passed 100%');
  await page.getByRole('button', { name: 'card-0' }).click();
  await textOf(field(page, 'Retrieved ids')).toContain('doc-7');
  await textOf(field(page, 'Retrieved context')).toContain('Cards take <b>five</b> days.');
  await page.getByRole('link', { name: "Open the app's trace" }).click();
  await textOf(page.getByRole('main')).toContain('As the app saw it.');
});

test('two runs ticked in the list are compared, with the words that differ marked', async ({
  page,
  open,
  api,
  model,
}) => {
  await api.dataset(casesOf('card', 12, { tags: ['cards'] }));
  await kindAndCurt(api, model);
  await api.run('v1', { repeats: 1 });
  await api.dataset(casesOf('late', 1));
  await api.run('v2', { repeats: 1 });
  await open('/runs');
  await page.getByRole('link', { name: 'p v2' }).click();
  await page.getByRole('link', { name: 'Compare', exact: true }).click();
  await textOf(region(page, 'Result')).toContain('fell from 100% to 0%');
  await page.goBack();
  await page.goBack();
  await field(page, 'Compare p v2').check();
  await field(page, 'Compare p v1').check();
  await button(page, 'Compare').click();

  await textOf(region(page, 'Result')).toMatch(
    /Worse\s+The pass rate fell from 100% to 0% on 12 cases, more than noise explains\. 12 cases fell/,
  );
  await textOf(region(page, 'Change by tag')).toMatch(/cards · 12 cases, 100% to 0%\s+−100 points/);
  await textOf(region(page, 'Not compared')).toMatch(/1 case\. The baseline was not run[^]*late-0/);
  await textOf(region(page, 'Cost and latency')).toMatch(/Cost per answer\s+\$0\.000027\s+\$0\.000027/);
  await page.getByRole('button', { name: 'Show more' }).click();
  await region(page, 'Cases that fell').getByRole('listitem').last().getByRole('button').click();
  await page.reload();
  await markedIn(field(page, 'Baseline: p v1')).toEqual(['Gladly']);
  await markedIn(field(page, 'Candidate: p v2')).toEqual(['No']);

  await page.getByRole('link', { name: 'Swap sides' }).click();
  await textOf(region(page, 'Result')).toMatch(/Better[^]*0 cases fell and 12 rose/);
});

test('a run shows its change against the pinned one, and huge answers are left unmarked', async ({
  page,
  open,
  api,
  model,
}) => {
  await api.dataset(casesOf('card', 1));
  await kindAndCurt(api, model);
  model.script = ({ text }) => (text.includes('Be curt') ? 'no ' : 'gladly ').repeat(50_000);
  const [kind, curt] = [await api.run('v1', { repeats: 1 }), await api.run('v2', { repeats: 1 })];
  await open(`/runs/${kind.id}`);
  await button(page, 'Pin as baseline').click();
  await button(page, 'Unpin').waitFor();

  await page.goto(page.url().replace(kind.id, curt.id));
  await textOf(region(page, 'Against the pinned run')).toMatch(
    /Not conclusive[^]*Change from p v1\s+−100 points[^]*may be noise/,
  );
  await textOf(region(page, 'Cases that moved since the pinned run')).toMatch(/card-0[^]*Passed 100%, now 0%/);
  await page.getByRole('link', { name: 'See the comparison' }).click();
  await title(page).toBe('Compare runs');
  await page.getByRole('button', { name: 'card-0' }).click();

  await textOf(region(page, 'Cases that fell')).toContain('too long or too unlike to mark');
  await textOf(field(page, 'Candidate: p v2')).toContain('no no no');
});
