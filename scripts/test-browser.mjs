import { findChromium } from './programs.mjs';
import { npm } from './run.mjs';
import { setUp } from './setup.mjs';

if (!findChromium()) {
  console.error('The browser tests need Chromium. Install it, or name the program in TEST_CHROMIUM.');
  process.exit(1);
}
setUp();
npm(['exec', '--no', '--', 'vitest', 'run', '--project=browser', ...process.argv.slice(2)]);
