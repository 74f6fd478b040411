import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';
import { findChromium } from './scripts/programs.mjs';

const lane = (name, include, options) => ({ extends: true, test: { name, include, ...options } });
const embedded = { globalSetup: 'test/support/setup-embedded.ts' };

const postgres = { globalSetup: 'test/support/setup-postgres.ts' };

const alone = (groupOrder) => ({ sequence: { groupOrder }, fileParallelism: false, testTimeout: 1_800_000 });

const soak = { env: { TEST_KILLS: process.env.TEST_KILLS ?? '50' }, testTimeout: 3_600_000 };

const pathOf = (name) => fileURLToPath(new URL(name, import.meta.url));

const openai7 = pathOf('sdk/test/openai-7/node_modules/openai');
const onOpenai7 = {
  env: { TEST_OPENAI_MAJOR: '7' },
  alias: [
    { find: /^openai$/, replacement: `${openai7}/index.mjs` },
    { find: /^openai\/(.+)/, replacement: `${openai7}/$1.mjs` },
  ],
};

const inChromium = {
  env: { TEST_CHROMIUM: findChromium() },
  alias: [{ find: /^@lucide\/svelte\/icons\/.+/, replacement: pathOf('test/browser/no-icon.ts') }],
};

export default defineConfig({
  resolve: { alias: { '@goldtrace/sdk': pathOf('sdk/src/index.ts') } },
  test: {
    maxWorkers: 2,
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 30_000 } },
    projects: [
      lane('unit', ['test/unit/**/*.test.ts']),
      lane('sdk', ['sdk/test/{,wrapper/}*.test.ts']),
      lane('sdk-openai-7', ['sdk/test/wrapper/*.test.ts'], onOpenai7),
      lane('embedded', ['test/{integration,embedded}/**/*.test.ts'], embedded),
      lane('postgres', ['test/{integration,postgres}/**/*.test.ts'], postgres),
      lane('faults-embedded', ['test/{faults,stored}/*.test.ts'], { ...embedded, testTimeout: 300_000 }),
      lane('faults-postgres', ['test/{faults,stored}/**/*.test.ts'], { ...postgres, testTimeout: 300_000 }),
      lane('soak-embedded', ['test/faults/kills.test.ts'], { ...embedded, ...soak }),
      lane('soak-postgres', ['test/faults/kills.test.ts'], { ...postgres, ...soak }),
      lane('fixture', ['test/stored/write-fixture.ts'], embedded),
      lane('emitters', ['test/emitters/*.test.ts'], embedded),
      lane('package', ['test/package/*.test.ts'], { testTimeout: 900_000 }),
      lane('bench-embedded', ['test/bench/*.bench.ts'], { ...embedded, ...alone(1) }),
      lane('bench-postgres', ['test/bench/*.bench.ts'], { ...postgres, ...alone(2) }),
      lane('browser', ['test/browser/**/*.test.ts'], { ...embedded, ...inChromium }),
    ],
  },
});
