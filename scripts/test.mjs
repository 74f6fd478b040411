import { findChromium, findPostgres } from './programs.mjs';
import { npm } from './run.mjs';
import { install, setUp } from './setup.mjs';

const postgres = {
  ready: process.env.TEST_DATABASE_URL ?? findPostgres(),
  needs: 'PostgreSQL 15 or newer; TEST_POSTGRES_BIN can name its bin folder',
};
/** @type {{ name: string, ready: unknown, needs?: string }[]} */
const lanes = [
  { name: 'unit', ready: true },
  { name: 'sdk', ready: true },
  { name: 'sdk-openai-7', ready: true },
  { name: 'embedded', ready: true },
  { name: 'emitters', ready: true },
  { name: 'faults-embedded', ready: true },
  { name: 'postgres', ...postgres },
  { name: 'faults-postgres', ...postgres },
  { name: 'browser', ready: findChromium(), needs: 'Chromium; TEST_CHROMIUM can name the program' },
];
const leftOut = lanes
  .filter(({ ready }) => !ready)
  .map(({ name, needs }) => `Left out the ${name} lane. It needs ${needs}.`);

if (leftOut.length && process.env.CI === 'true') {
  console.error([...leftOut, 'With CI=true every lane must run.'].join('\n'));
  process.exit(1);
}
process.on('exit', () => leftOut.forEach((line) => console.warn(line)));

setUp();
install('sdk/test/openai-7');
install('examples/emitters');
const projects = lanes.filter(({ ready }) => ready).map(({ name }) => `--project=${name}`);
npm(['exec', '--no', '--', 'vitest', 'run', ...projects, ...process.argv.slice(2)]);
