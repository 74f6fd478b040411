import { expect } from 'vitest';
import { button, field, goTo, region, test, textOf } from './fixtures.ts';

test('a blocked release shows the dev case that broke, and nothing of a held-out case', async ({
  page,
  open,
  api,
  model,
}) => {
  model.script = ({ text }) => `${text.includes('Be curt') ? 'No.' : 'Gladly.'} About: ${text.split('\n').at(-1)}`;
  const sealed = Array.from({ length: 12 }, (_, n) => ({
    id: `zebra-${n}`,
    input: `A question on zebra ${n}`,
    split: 'held-out',
    expect: { mustInclude: ['gladly', 'zebra'] },
  }));
  await api.dataset([{ id: 'open-case', input: 'An open question', expect: { mustInclude: ['gladly'] } }, ...sealed]);
  await api.prompt('v1', 'Be kind.');
  await api.prompt('v2', 'Be curt.');

  await open('/datasets/d');
  await textOf(page.getByRole('main')).toMatch(/Held-out cases\s+12[^]*An open question/);
  expect(await page.content()).not.toContain('zebra');
  await button(page, 'New release check').click();
  await button(page, 'Start').click();

  await textOf(region(page, 'Result')).toContain('Blocked');
  await textOf(region(page, 'Held-out pass rate')).toMatch(/Baseline v1\s+100%[^]*Candidate v2\s+0%/);
  await page.getByRole('button', { name: 'open-case' }).click();
  await textOf(field(page, 'Baseline v1')).toContain('Gladly. About: An open question');
  await textOf(field(page, 'Candidate v2')).toContain('No. About: An open question');
  expect(model.calls.some(({ text }) => text.includes('zebra'))).toBe(true);
  expect(await page.content()).not.toContain('zebra');
});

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
