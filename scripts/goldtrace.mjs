// Runs the command line from a clone. It stays in this process, so that signals reach it.
import { setUp } from './setup.mjs';

setUp();
await import(new URL('../dist/cli.js', import.meta.url).href);
