import { randomUUID } from 'node:crypto';
import { createClient } from './client.ts';

export const password = 'correct horse battery';
export const address = () => `${randomUUID()}@team.example`;

/** Posts to a route that opens a session, and gives a client with its cookie. */
export async function enter({ url }, path, body, sentHeaders) {
  const reply = await createClient(url).send('POST', path, body, sentHeaders);
  const headers = {
    cookie: reply.headers.get('set-cookie')?.split(';')[0],
    'x-goldtrace-project': reply.body.projects?.[0].id,
  };
  const send = (route, sent) => createClient(url).send(...route.split(' '), sent, headers);
  return { ...reply, credentials: headers, send, statusOf: async (route, sent) => (await send(route, sent)).status };
}

export async function join(api, role, email = address()) {
  const { token } = await api.post('/api/invitations', { email, role });
  const session = await enter(api, '/api/join', { token, name: 'Ann', password });
  const { userId } = (await api.all('/api/members')).find((member) => member.email === email);
  return { ...session, email, token, userId, path: `/api/members/${userId}` };
}
