import { spawnSync } from 'node:child_process';

/** Only Python scorers and case sources need it, so their tests are skipped without it, except in CI. */
export const lacksPython = !process.env.CI && spawnSync('python3', ['--version']).status !== 0;
