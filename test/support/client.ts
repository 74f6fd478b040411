import { expect } from 'vitest';

export const trace = (traceId, fields) => ({
  traceId,
  feature: 'summary',
  promptVersion: 'v1',
  model: 'gpt-4o-mini',
  input: 'My card has not arrived.',
  output: 'It was sent on Monday.',
  inputTokens: 10,
  outputTokens: 5,
  latencyMs: 100,
  ...fields,
});

export const thumb = (traceId, value, fields) => ({ traceId, kind: 'thumb', value, ...fields });

export function createClient(url, key) {
  /** Returns the reply, whatever its status. Text and bytes are sent as they are. */
  async function send(method, path, body, headers) {
    const raw = body === undefined || typeof body === 'string' || body instanceof Uint8Array;
    const response = await fetch(url + path, {
      method,
      body: raw ? body : JSON.stringify(body),
      headers: {
        ...(key && { authorization: `Bearer ${key}` }),
        ...(body !== undefined && { 'content-type': 'application/json' }),
        ...headers,
      },
    });
    const text = await response.text();
    const isJson = response.headers.get('content-type')?.includes('/json');
    return { status: response.status, headers: response.headers, text, body: isJson ? JSON.parse(text) : undefined };
  }

  const succeed = (method) => async (path, body, headers) => {
    const reply = await send(method, path, body, headers);
    if (reply.status >= 300) throw new Error(`${method} ${path}: ${reply.status} ${reply.text}`);
    return reply.body;
  };
  const [get, post, put] = ['GET', 'POST', 'PUT'].map(succeed);

  async function all(path, limit = 1000) {
    const items = [];
    for (let cursor = ''; cursor !== null;) {
      const page = await get(`${path}${path.includes('?') ? '&' : '?'}limit=${limit}&cursor=${cursor}`);
      items.push(...page.items);
      cursor = page.nextCursor;
    }
    return items;
  }

  async function finished(path) {
    await expect.poll(async () => (await get(path)).status, { timeout: 90_000 }).not.toMatch(/queued|running/);
    return get(path);
  }

  return {
    url,
    key,
    send,
    get,
    post,
    put,
    patch: succeed('PATCH'),
    delete: succeed('DELETE'),
    all,
    /** The ids of the traces that pass these filters, newest first. */
    found: async (filters, limit) =>
      (await all(`/api/traces?${new URLSearchParams(filters)}`, limit)).map(({ traceId }) => traceId),
    finished,
    withScope: async (scope) => createClient(url, (await post('/api/keys', { name: scope, scope })).key),
    /** The dataset "d" with these cases. They are dev cases unless they say otherwise. */
    async dataset(cases, settings = {}) {
      await put('/api/datasets/d', settings);
      return post(
        '/api/datasets/d/cases',
        cases.map((item) => ({ split: 'dev', ...item })),
      );
    },
    /** A version of the prompt "p", with one system message. */
    prompt: (version, content, fields) =>
      post('/api/prompts/p/versions', {
        version,
        model: 'gpt-4o-mini',
        messages: [{ role: 'system', content }],
        ...fields,
      }),
    /** Runs "p" on "d" to the end. */
    async run(version, fields) {
      const { id } = await post('/api/runs', { dataset: 'd', prompt: 'p', version, ...fields });
      return finished(`/api/runs/${id}`);
    },
    async releaseCheck(candidate, baseline) {
      const { id } = await post('/api/release-checks', { dataset: 'd', prompt: 'p', candidate, baseline });
      return finished(`/api/release-checks/${id}`);
    },
  };
}
