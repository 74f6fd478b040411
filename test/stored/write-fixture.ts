// `npm run fixture` writes this version's fixture. Those of released versions are never written again.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import packageJson from '../../package.json' with { type: 'json' };
import { test } from '../support/fixtures.ts';
import { emptyTablesOf, plainPaths, readAnswers } from './answers.ts';
import { FIXTURES, serveStill, succeed } from './commands.ts';
import { ENV, tellStory } from './story.ts';

test('writes the stored-data fixture', async ({ installation, model }) => {
  const folder = join(FIXTURES, packageJson.version);
  const backup = join(folder, 'backup.gz');
  const server = await installation.serve({ env: ENV });
  const paths = await tellStory(server.api, model);
  await server.stop();

  const still = await serveStill(installation);
  const answers = await readAnswers(still.api, [...(await plainPaths(still.api)), ...paths]);
  mkdirSync(folder, { recursive: true });
  await succeed(installation, ['backup', backup, '--force']);
  const lines = Object.entries(answers).map(([path, answer]) => `${JSON.stringify(path)}: ${JSON.stringify(answer)}`);
  writeFileSync(join(folder, 'answers.json'), `{\n${lines.join(',\n')}\n}\n`);
  writeFileSync(join(folder, 'PG_VERSION'), readFileSync(join(installation.dataDir, 'postgres/PG_VERSION')));
  expect(emptyTablesOf(backup), 'Give these tables rows in story.ts, or list them as transient').toEqual([]);

  // The embedded database takes its time from the process, so this moves every clock.
  await still.stop();
  const later = await serveStill(installation, {
    NODE_OPTIONS: `--import=${new URL('years-later.mjs', import.meta.url)}`,
  });
  expect(await readAnswers(later.api, Object.keys(answers)), 'List what depends on the clock in answers.ts').toEqual(
    answers,
  );
});
