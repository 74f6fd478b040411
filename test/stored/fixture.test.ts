import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import packageJson from '../../package.json' with { type: 'json' };
import { createClient } from '../support/client.ts';
import { test } from '../support/fixtures.ts';
import { emptyTablesOf, readAnswers } from './answers.ts';
import { FIXTURES, serveStill, succeed } from './commands.ts';
import { ENV, MEMBER } from './story.ts';

test.for(readdirSync(FIXTURES))('what version %s stored opens whole', async (version, { freshInstallation, model }) => {
  const installation = freshInstallation;
  const read = (name) => readFileSync(join(FIXTURES, version, name), 'utf8');
  await succeed(installation, ['restore', join(FIXTURES, version, 'backup.gz')]);
  // A PGlite on another major version of PostgreSQL cannot open the folders that people have.
  if (!installation.databaseUrl)
    expect(readFileSync(join(installation.dataDir, 'postgres/PG_VERSION'), 'utf8')).toBe(read('PG_VERSION'));

  const still = await serveStill(installation);
  const answers = JSON.parse(read('answers.json'));
  // A later version may add fields.
  expect(await readAnswers(still.api, Object.keys(answers))).toMatchObject(answers);
  await createClient(still.url).post('/api/session', MEMBER);
  await still.stop();

  // It is also fit for work: ids go on where they stopped, the seal holds, and the stored key can be read.
  const { api } = await installation.serve({ env: ENV });
  expect((await api.post('/api/projects', { name: 'New' })).id).toBeGreaterThan(2);
  expect((await api.send('GET', '/api/datasets/d/cases/held-out-0')).text).not.toContain('<held-out');
  expect(await api.all('/api/providers')).toContainEqual(expect.objectContaining({ name: 'own', hasKey: true }));
  const [webhook] = await api.all('/api/webhooks');
  expect((await api.post(`/api/webhooks/${webhook.id}/secret`)).secret).toMatch(/^whsec_/);
  await api.put('/api/datasets/new', {});
  await api.post('/api/datasets/new/cases', [
    { id: 'a', input: 'Hello', split: 'dev', expect: { mustInclude: ['ok'] } },
  ]);
  expect(await api.run('v1', { dataset: 'new', repeats: 1 })).toMatchObject({ status: 'complete', passRate: 1 });
  expect(model.calls).toHaveLength(1);

  if (version !== packageJson.version) return;
  const backup = join(installation.dataDir, 'today.gz');
  await succeed(installation, ['backup', backup]);
  expect(emptyTablesOf(backup), 'Give these tables rows in story.ts, and run `npm run fixture`').toEqual([]);
});
