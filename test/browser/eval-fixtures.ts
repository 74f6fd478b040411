import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { expect } from 'vitest';
import { test as base } from './fixtures.ts';

export const test = base.extend({
  /** The endpoint "app" of the test's project. Set `app.reply`. */
  app: async ({ api }, use) => {
    const app = { reply: () => ({ output: 'ok' }) };
    const server = createServer(async (request, response) => {
      const reply = app.reply(await json(request), request.headers);
      response.setHeader('content-type', 'application/json').end(JSON.stringify(await reply));
    }).listen(0, '127.0.0.1');
    await once(server, 'listening');
    await api.put('/api/endpoints/app', { url: `http://127.0.0.1:${server.address().port}/` });
    await use(app);
    server.closeAllConnections();
    server.close();
  },
});

/** Cases with ids from `NAME-0` on, which the kind version passes and the curt one fails. */
export const casesOf = (name, length, fields) =>
  Array.from({ length }, (_, n) => ({
    id: `${name}-${n}`,
    input: `A question on ${name} ${n}`,
    expect: { mustInclude: ['gladly'] },
    ...fields,
  }));

export async function kindAndCurt(api, model) {
  model.script = ({ text }) => `${text.includes('Be curt') ? 'No.' : 'Gladly.'} About: ${text.split('\n').at(-1)}`;
  await api.prompt('v1', 'Be kind.');
  await api.prompt('v2', 'Be curt.');
}

/** An assertion on the words that a diff marks in one side's answer. */
export const markedIn = (side) => expect.poll(() => side.locator('mark').allInnerTexts());
