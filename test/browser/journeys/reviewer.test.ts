import { expect } from 'vitest';
import { thumb, trace } from '../../support/client.ts';
import { verdict } from '../../support/model.ts';
import { button, field, region, test, textOf } from '../fixtures.ts';

const TOPICS = 'refund invoice parcel password voucher warranty address account battery screen'.split(' ');
const ASKED = ['Where is my', 'Please cancel this', 'Who changed that', 'Explain the new', 'I cannot find any'];
/** No two are near-duplicates. Their ids are in the order of the queue. */
const FIFTY = ASKED.flatMap((words, row) =>
  TOPICS.map((topic, column) =>
    trace(`t${row}${column}`, { input: `${words} ${topic}`, output: `Answer ${row}${column}.` }),
  ),
);

async function dislike(api, traces) {
  await api.post('/api/traces', traces);
  await api.post(
    '/api/feedback',
    traces.map(({ traceId }) => thumb(traceId, 'down', { comment: 'No help at all.' })),
  );
}
const shown = (page, text) => textOf(region(page, 'Trace')).toContain(text);
const openCount = (api) => expect.poll(async () => (await api.get('/api/review-count')).open);

/** Counts in the page every key that goes down, modifiers included, but for characters typed into a field. */
async function countKeystrokes(page, act) {
  await page.evaluate(() => {
    window.keystrokes = 0;
    window.onkeydown = ({ key, target }) =>
      void (window.keystrokes += Number(key.length > 1 || !target.matches('input, textarea')));
    window.onpointerdown = () => void (window.keystrokes = Infinity);
  });
  await act();
  return page.evaluate(() => window.keystrokes);
}

async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

test('a reviewer clears fifty bad traces by keyboard, at five keystrokes or fewer a promotion', async ({
  page,
  open,
  api,
  model,
}) => {
  await api.dataset([]);
  await dislike(api, FIFTY);
  await api.post('/api/feedback', {
    traceId: 't01',
    kind: 'edited',
    changedCharRatio: 0.1,
    editedOutput: 'Answer in 14 days.',
  });
  // A case that is held out cannot be read back, so what the page sent is checked.
  const sent = [];
  page.on('request', (request) => request.url().includes('/promote') && sent.push(request.postDataJSON()));
  await open('/review');
  await shown(page, 'Answer 00.');
  for (const part of [
    page.getByRole('button', { name: 'Where is my invoice' }),
    page.getByText('No help at all.'),
    page.getByText('Answer 00.'),
    ...['Must include', 'Rubric', 'Tags', 'Split'].map((label) => field(page, label)),
    button(page, 'Edit the input'),
    button(page, 'Promote'),
  ]) {
    const { y, height } = await part.boundingBox();
    expect(y + height).toBeLessThan(900);
  }

  await press(page, '?');
  await textOf(page.getByRole('dialog')).toMatch(/Next trace[^]*Promote[^]*Dismiss[^]*Undo[^]*Tag/);
  await press(page, 'Escape');

  const written = await countKeystrokes(page, async () => {
    await press(page, 'e');
    await page.keyboard.type('jump, dude');
    await textOf(field(page, 'Trial')).toContain('Catches this answer');
    await press(page, 'Escape', 't');
    await page.keyboard.type('refunds');
    await press(page, 'Control+Enter');
    await shown(page, 'Answer 01.');
  });

  const suggested = await countKeystrokes(page, async () => {
    await textOf(field(page, 'Suggestions')).toMatch(
      /user's edit[^]*Must include “in 14 days”[^]*Must not include “01”/,
    );
    await press(page, 's', '2');
    await textOf(field(page, 'Trial')).toMatch(/Catches this answer[^]*Lacks "in 14 days"/);
    await press(page, 'p');
    await shown(page, 'Answer 02.');
  });

  model.script = ({ body }) => (body.response_format ? verdict(false, 'It names no place.') : 'Says where it is.');
  const drafted = await countKeystrokes(page, async () => {
    await press(page, 'r');
    await textOf(field(page, 'Drafted rubric')).toContain('Says where it is.');
    expect(await field(page, 'Rubric').inputValue()).toBe('');
    await press(page, 'y');
    await button(page, 'Try the rubric').waitFor();
    await press(page, 'c');
    await textOf(field(page, 'Trial')).toMatch(/Catches this answer[^]*It names no place/);
    await press(page, 'p');
    await shown(page, 'Answer 03.');
  });

  expect({ written, suggested, drafted }).toEqual({ written: 5, suggested: 3, drafted: 4 });
  expect(sent.map((body) => [body.expect, body.tags])).toEqual([
    [{ mustInclude: ['jump, dude'] }, ['refunds']],
    [{ mustInclude: ['in 14 days'] }, []],
    [{ rubric: 'Says where it is.' }, []],
  ]);

  // No key waits for the server, and none is lost.
  await press(page, 'd', 'd', 'u', 'u');
  await shown(page, 'Answer 03.');
  await openCount(api).toBe(47);
  await press(page, ...'d'.repeat(47));
  await textOf(page.getByRole('main')).toMatch(/50 done[^]*Nothing to review/);
  await openCount(api).toBe(0);
  const { devCases, heldOutCases } = await api.get('/api/datasets/d');
  expect(devCases + heldOutCases).toBe(3);
});

test('moving and dismissing wait for nothing from the network', async ({ page, open, api }) => {
  await api.dataset([]);
  await dislike(api, FIFTY.slice(0, 4));
  const loaded = ['review/t01/draft', 'review/t02/draft', 'traces/t01', 'traces/t02'].map(async (path) =>
    (await page.waitForResponse(`**/api/${path}`)).finished(),
  );
  await open('/review');
  await Promise.all(loaded);
  await field(page, 'Dataset').waitFor();
  let restore;
  const restored = new Promise((resolve) => (restore = resolve));
  await page.route('**/api/**', (route) => restored.then(() => route.continue()));

  for (const [key, answer] of [
    ['j', 'Answer 01.'],
    ['d', 'Answer 02.'],
    ['k', 'Answer 00.'],
  ]) {
    await press(page, key);
    await shown(page, answer);
    await field(page, 'Must include').waitFor();
    expect(await page.getByRole('progressbar').count()).toBe(0);
  }
  await openCount(api).toBe(4);
  restore();
  await openCount(api).toBe(3);
  await page.unrouteAll({ behavior: 'ignoreErrors' });
});

test('on a phone, the trace comes first and buttons do what the keys do', async ({ page, open, api }) => {
  await page.setViewportSize({ width: 390, height: 844 });
  await api.dataset([]);
  await dislike(api, FIFTY.slice(0, 3));
  await open('/review');
  await button(page, 'Next trace').click();
  await shown(page, 'Answer 01.');
  expect((await page.getByText('Answer 01.').boundingBox()).y).toBeLessThan(844);
  await button(page, 'Dismiss this trace').click();
  await button(page, 'Show the queue').click();
  await page.getByRole('button', { name: 'Where is my refund' }).click();
  await field(page, 'Must include').fill('days');
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  await button(page, 'Promote').click();
  await shown(page, 'Answer 02.');
  await openCount(api).toBe(1);
});
