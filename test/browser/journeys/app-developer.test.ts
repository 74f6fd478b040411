import { spawnSync } from 'node:child_process';
import { expect } from 'vitest';
import { launch, ROOT } from '../../support/process.ts';
import { button, field, test as base, region, rowsOf, textOf } from '../fixtures.ts';
import { behindProxy } from '../proxy.ts';

const QUESTION = 'How do I get a refund?';
const NODE = [process.execPath, '--input-type=module', '--eval'];
const hasPythonLibraries =
  spawnSync('python3', ['-c', 'import opentelemetry.sdk, opentelemetry.exporter.otlp.proto.http']).status === 0;

// A developer's own settings must not lead a program to their collector.
const unset = Object.fromEntries(
  Object.keys(process.env).flatMap((name) => (name.startsWith('OTEL_') ? [[name, undefined]] : [])),
);

const test = base.extend({
  /** Opens an empty project under a sub-path, makes a key, and returns the snippets of one tab. */
  snippetsOf: ({ page, open, api }, use) =>
    use(async (tab) => {
      await open('/traces', { url: await behindProxy(api.url, '/tools/llm'), key: api.key });
      const card = region(page, 'Send your first trace');
      await button(card, 'Fill in a new key').click();
      await textOf(card).toContain('will not be shown again');
      await card.getByRole('link', { name: tab }).click();
      await textOf(card.locator('nav [aria-current=true]')).toBe(tab);
      return card.locator('pre').allInnerTexts();
    }),
  /** Pastes commands into a shell, and then starts a program in it. */
  paste: ({ model }, use) =>
    use(async (commands, program = []) => {
      model.script = () => 'Open **Orders** and choose Refund.';
      const env = { ...unset, OPENAI_BASE_URL: model.url, OPENAI_API_KEY: 'scripted-key' };
      const shell = launch('sh', ['-ec', `${commands}\n"$@"`, 'sh', ...program], { cwd: ROOT, env });
      const { code, stderr } = await shell.exited;
      expect(code, stderr).toBe(0);
    }),
});

test('an app developer pastes the SDK snippet, and reads the call with its version, cost and feedback', async ({
  page,
  api,
  snippetsOf,
  paste,
}) => {
  const [, variables, program] = await snippetsOf('Node SDK');
  await paste(variables, [...NODE, program]);

  await rowsOf(page, 'Traces').toEqual([QUESTION]);
  await page.getByRole('link', { name: QUESTION }).click();
  await textOf(field(page, 'Output')).toContain('Open Orders and choose Refund.');
  await textOf(region(page, 'Details')).toMatch(/Feature\s+support\s+Prompt version\s+v1\s+Model\s+gpt-4o-mini/);
  await textOf(region(page, 'Feedback')).toContain('Thumbs down');
  await textOf(page.getByRole('main')).toMatch(/Input tokens\s+100[^]*Cost\s+\$0\.000027/);
  expect(await api.all('/api/keys')).toContainEqual(expect.objectContaining({ name: 'First trace', scope: 'ingest' }));
});

test('an app that has OpenTelemetry needs only the variables', async ({ page, snippetsOf, paste }) => {
  const app = `
    import { trace } from '@opentelemetry/api';
    import { NodeSDK } from '@opentelemetry/sdk-node';
    const sdk = new NodeSDK({ autoDetectResources: false });
    sdk.start();
    trace.getTracer('shop').startSpan('first span').end();
    await sdk.shutdown();`;
  const [variables] = await snippetsOf('OTLP');
  await paste(variables, [...NODE, app]);

  await rowsOf(page, 'Traces').toEqual(['first span']);
});

test.runIf(hasPythonLibraries)('the Python snippet traces a call', async ({ page, api, snippetsOf, paste }) => {
  const [, variables, program] = await snippetsOf('Python');
  await paste(variables, ['python3', '-c', program]);

  await rowsOf(page, 'Traces').toEqual([QUESTION]);
  expect(await api.all('/api/traces')).toMatchObject([{ feature: 'support', promptVersion: 'v1', inputTokens: 14 }]);
});

test('curl alone sends a trace to review', async ({ page, api, snippetsOf, paste }) => {
  const [commands] = await snippetsOf('curl');
  await paste(commands);

  await rowsOf(page, 'Traces').toEqual([QUESTION]);
  expect(await api.get('/api/review-count')).toEqual({ open: 1 });
});

test('someone who may not make a key is told whom to ask', async ({ page, open, api }) => {
  await open('/traces', await api.withScope('developer'));

  await textOf(region(page, 'Send your first trace')).toContain('Ask an admin of');
  expect(await button(page, 'Fill in a new key').count()).toBe(0);
});
