import { expect } from 'vitest';
import { thumb, trace } from '../support/client.ts';
import { button, goTo, region, rowsOf, test, textOf, title } from './fixtures.ts';

const turn = (n, fields) =>
  trace(`t${n}`, {
    sessionId: 'chat/1',
    userId: 'u7',
    timestamp: new Date(Date.UTC(2026, 2, 1, 0, n)).toISOString(),
    input: [
      { role: 'user', content: 'The history.' },
      { role: 'user', content: `Question ${n}.` },
    ],
    output: `Answer ${n}.`,
    ...fields,
  });

test('a session reads as a conversation in order of time, with its feedback', async ({ page, open, api }) => {
  await api.post(
    '/api/traces',
    Array.from({ length: 22 }, (_, n) => turn(21 - n)),
  );
  await api.post('/api/feedback', [
    thumb('t20', 'down', { comment: 'Wrong.' }),
    { sessionId: 'chat/1', kind: 'score', name: 'resolved', value: false },
  ]);
  const requested = [];
  page.on('request', (request) => requested.push(new URL(request.url()).pathname));
  await open('/sessions');
  await page.getByRole('link', { name: 'chat/1' }).click();

  const conversation = region(page, 'Conversation');
  await textOf(conversation).toMatch(/Question 20\.\s+Answer 20\.[^]*Wrong\.[^]*Question 21\.\s+Answer 21\./);
  await textOf(region(page, 'Feedback on the session')).toContain('resolved: false');
  await button(page, 'Show earlier').click();
  await textOf(conversation).toMatch(/Answer 0\.[^]*Answer 1\.[^]*Answer 2\./);
  expect(await conversation.innerText()).not.toContain('The history.');
  expect(requested.filter((path) => /\/turns$|\/api\/traces\//.test(path))).toHaveLength(2);
});

test('a user leads to their sessions and traces, and the lists take filters', async ({ page, open, api }) => {
  await open('/users');
  await textOf(page.getByRole('main')).toContain('No users yet');
  await api.post('/api/traces', [
    turn(1),
    turn(2, { sessionId: 'chat/2' }),
    turn(3, { userId: 'u8', sessionId: null }),
  ]);
  await api.post('/api/feedback', thumb('t1', 'down'));
  await page.reload();
  await rowsOf(page, 'Users').toEqual(['u8', 'u7']);
  await page.getByRole('link', { name: 'Thumbs down' }).click();
  await rowsOf(page, 'Users').toEqual(['u7']);

  await page.getByRole('link', { name: 'u7' }).click();
  await rowsOf(page, 'Sessions').toEqual(['chat/2', 'chat/1']);
  await page.getByRole('link', { name: 'Traces (2)' }).click();
  await rowsOf(page, 'Traces').toEqual(['Question 2.', 'Question 1.']);
});

test('erasing a trace takes its case, and no page shows it afterwards', async ({ page, open, api }) => {
  await api.post('/api/traces', [turn(1), turn(2)]);
  await api.put('/api/datasets/d', {});
  await api.post('/api/review/t1/promote', { dataset: 'd', split: 'dev', expect: { maxWords: 1 } });
  await open('/sessions/chat%2F1');
  await textOf(region(page, 'Conversation')).toContain('Answer 1.');
  await page.getByTitle('Open the trace').first().click();

  await button(page, 'Erase').click();
  await textOf(page.getByRole('dialog')).toMatch(/its feedback[^]*Cases made from it[^]*history and results/);
  await button(page, 'Erase trace').click();
  await rowsOf(page, 'Traces').toEqual(['Question 2.']);
  expect(await api.all('/api/datasets/d/cases')).toEqual([]);

  // With no replies, the page can show only what the browser kept.
  await page.route('**/api/**', () => {});
  await page.goBack();
  await title(page).toBe('chat/1');
  expect(await page.getByRole('main').innerText()).not.toContain('Answer 1.');
});

test('an admin erases a user whose id was redacted, and their later traces stay out', async ({ page, open, api }) => {
  const userId = 'kim@example.com';
  await api.post('/api/traces', [turn(1, { userId }), turn(2, { userId }), turn(3)]);
  await open('/users');
  await page.getByRole('link', { name: '[email:' }).click();
  await button(page, 'Erase').click();
  await button(page, 'Erase user').click();

  await textOf(page.getByRole('status')).toBe('Erased 2 traces.');
  await rowsOf(page, 'Users').toEqual(['u7']);
  await api.post('/api/traces', turn(4, { userId }));
  expect(await api.all('/api/traces')).toMatchObject([{ traceId: 't3' }]);
});

test('a developer is offered neither erasure nor settings', async ({ page, open, api }) => {
  await api.post('/api/traces', turn(1, { model: 'home-made' }));
  await open('/traces/t1', await api.withScope('developer'));
  await textOf(page.getByRole('main')).toContain('1 unpriced call');
  expect(await page.getByRole('link', { name: /unpriced|Prices|Redaction|Retention/ }).count()).toBe(0);
  expect(await button(page, 'Erase').count()).toBe(0);

  await goTo(page, 'Traces', 'Users');
  await page.getByRole('link', { name: 'u7' }).click();
  await rowsOf(page, 'Sessions').toHaveLength(1);
  expect(await button(page, 'Erase').count()).toBe(0);
});
