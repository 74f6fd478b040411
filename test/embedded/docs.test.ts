import { join } from 'node:path';
import { expect } from 'vitest';
import { test } from '../support/fixtures.ts';
import { shellBlocks } from '../support/markdown.ts';
import { launch, ROOT } from '../support/process.ts';

test('the walkthrough runs as it is written, and ends in a block', async ({ api, model }) => {
  model.script = ({ text }) => (text.includes('Offer a refund') ? 'We will refund you.' : 'Thanks for writing!');
  const env = { GOLDTRACE_URL: api.url, GOLDTRACE_API_KEY: (await api.withScope('release')).key, MODEL: 'scripted' };
  const script = shellBlocks(join(ROOT, 'docs/walkthrough.md')).join('\n');
  expect(await launch('bash', ['-ec', script], { cwd: ROOT, env }).exited).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/Blocked[^]*Broken +case-/),
  });
  await expect.poll(() => api.all('/api/runs')).toMatchObject([{ status: 'complete', passRate: 0 }]);
});
