import { expect } from 'vitest';
import { trace } from '../support/client.ts';
import { button, download, field, test as base, textOf } from './fixtures.ts';

const test = base.extend({
  /** Opens a trace with this output, and returns where it shows. */
  show: ({ page, open, api }, use) =>
    use(async (output, fields) => {
      await api.post('/api/traces', trace('t', { output, ...fields }));
      await open('/traces/t');
      return field(page, 'Output');
    }),
});

async function copied(page, copyButton) {
  await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  await copyButton.click();
  await button(page, 'Copied').waitFor();
  return page.evaluate(() => navigator.clipboard.readText());
}

test('Markdown is rendered, and a switch that is remembered shows exactly what was said', async ({ page, show }) => {
  const markdown = [
    '## Refund\nIt takes **3 days**, see [the policy](https://shop.example/policy).',
    '3. Ask\n7. Wait',
    '| Item | Price |\n|---|--:|\n| Hat | 12 |',
    '```python\nreturn "done"\n```',
    '- أين طلبي؟',
  ].join('\n\n');
  const output = await show(markdown);

  await textOf(output.locator('strong')).toBe('3 days');
  expect(await output.getByRole('cell').allInnerTexts()).toEqual(['Hat', '12']);
  expect(await output.locator('ol li').evaluateAll((items) => items.map(({ value }) => value))).toEqual([3, 7]);
  expect(await output.locator('pre .hljs-keyword').innerText()).toBe('return');
  expect(await output.getByRole('link').getAttribute('href')).toBe('https://shop.example/policy');
  expect(await output.locator('ul').evaluate((list) => getComputedStyle(list).direction)).toBe('rtl');
  expect(await copied(page, button(output, 'Copy the code'))).toBe('return "done"');

  await button(output, 'Show raw text').click();
  await page.reload();
  await textOf(output).toContain(markdown);
});

test('nothing in a trace runs, loads or hides', async ({ page, api, show }) => {
  const planted = `${api.url}/planted`;
  const svg = `data:image/svg+xml;base64,${btoa(`<svg xmlns="http://www.w3.org/2000/svg"><image href="${planted}"/></svg>`)}`;
  const requested = [];
  page.on('request', (request) => requested.push(request.url()));
  const output = await show(
    [
      `**Start** <script>document.title = 'ran'</script> <iframe src="${planted}"></iframe> <!-- a comment -->`,
      `![chart](${planted}.png) ![drawing](${svg})`,
      '[one](javascript:alert(1)) [two](JaVa&#x53;cript:alert(2)) [three](data:text/html,x) [four](#/keys) <javascript:alert(3)>',
      '[unused]: https://shop.example/aside',
      `invoice\u202efdp.exe ${String.fromCodePoint(...Array.from('obey', (letter) => 0xe0000 + letter.charCodeAt(0)))}`,
    ].join('\n\n'),
    { input: [{ role: 'user', content: [{ type: 'file', file: { file_data: svg, filename: 'a.svg' } }] }] },
  );

  await textOf(output.locator('strong')).toBe('Start');
  const said = await output.innerText();
  for (const text of ['<script>', '<!-- a comment -->', `chart: ${planted}.png`, 'one (javascript:alert(1))'])
    expect(said).toContain(text);
  expect(said).toMatch(/\[unused\]: https[^]*invoice⟨U\+202E⟩fdp\.exe ⟨obey⟩/);
  expect(await output.locator('a').count()).toBe(0);
  expect(await page.locator('main :is(img, script, iframe, object, embed)').count()).toBe(0);
  expect(requested.filter((url) => url.includes('planted'))).toEqual([]);
});

test('Markdown that is made to stall a parser stays readable, and so does what follows', async ({ page, show }) => {
  const hostile = [
    `${'> '.repeat(2000)}buried`,
    '**a'.repeat(30_000),
    `${'[a]('.repeat(20_000)}x`,
    `\`x\` ${'[a]( '.repeat(35_000)}`,
    `${'|a'.repeat(2000)}|\n${'|-'.repeat(2000)}|\n${'b\n'.repeat(2000)}`,
    `\`\`\`js\n${'(a, '.repeat(1000)}\n\`\`\``,
    '\u202ea'.repeat(50_000),
  ];
  const output = await show([...hostile, '**The end**'].map((content) => ({ role: 'assistant', content })));

  await textOf(output.locator('strong')).toBe('The end');
  expect(await output.innerText()).toContain('buried');
  expect(await page.locator('main *').count()).toBeLessThan(10_000);
});

test('JSON folds, draws a long list in steps, and is copied with its digits', async ({ page, show }) => {
  const sent = `{"order": 9007199254740993, "to": {"city": "Huế"}, "rows": [${Array.from({ length: 50_000 }, (_, n) => n)}]}`;
  const output = await show(sent);

  await textOf(output).toMatch(/"order": 9007199254740993,[^]*"city": "Huế"[^]*99,\s+Show more of the other 49,900/);
  await output.getByRole('button', { name: '"to":' }).click();
  await textOf(output).toMatch(/"to": \{\s*1 key\s*\},/);
  expect(await copied(page, button(output, 'Copy the text'))).toBe(sent);
});

test('megabytes of unbroken text are clamped until asked for, and fit a phone', async ({ page, show }) => {
  await page.setViewportSize({ width: 390, height: 844 });
  const text = `${'x'.repeat(2_000_000)} THE END`;
  const output = await show(text);

  await textOf(output).not.toContain('THE END');
  await button(output, 'Show all').click();
  await output.getByText('THE END').scrollIntoViewIfNeeded();
  expect((await output.textContent()).includes(text)).toBe(true);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
});

test('sound plays in place, and a document can be saved', async ({ page, show }) => {
  const header = '52494646441f000057415645666d74201000000001000100401f0000401f00000100080064617461401f0000';
  const oneSecond = Buffer.concat([Buffer.from(header, 'hex'), Buffer.alloc(8000, 128)]).toString('base64');
  const content = [
    { type: 'input_audio', input_audio: { format: 'wav', data: oneSecond } },
    {
      type: 'document',
      title: 'bill.pdf',
      source: { type: 'base64', media_type: 'application/pdf', data: 'JVBERg==' },
    },
  ];
  await show('Heard.', { input: [{ role: 'user', content }] });

  await expect.poll(() => page.locator('audio').evaluate(({ duration }) => duration)).toBe(1);
  expect(await download(page, 'Save bill.pdf')).toBe('%PDF');
});
