import { join } from 'node:path';
import { expect } from 'vitest';
import { ROOT } from '../support/process.ts';
import { ENV } from './story.ts';

export const FIXTURES = join(ROOT, 'test/fixtures/stored');

/** Runs `backup` or `restore` on an installation, whatever its outcome. */
export const attempt = (installation, args, env = ENV) =>
  installation.start([...args, '--data-dir', installation.dataDir], env).exited;

export const succeed = async (...args) => expect(await attempt(...args)).toMatchObject({ code: 0 });

/** Without a worker, nothing changes what is stored. */
export const serveStill = (installation, env) => installation.serve({ env: { ...ENV, ...env }, args: ['--no-worker'] });
