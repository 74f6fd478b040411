import axe from 'axe-core';
import { expect } from 'vitest';

const WIDE = { width: 1440, height: 900 };
const NARROW = { width: 390, height: 844 };

/** Each theme and each width once. */
export const TWO_LOOKS = [
  ['dark', NARROW],
  ['light', WIDE],
];
export const ALL_LOOKS = [['light', NARROW], TWO_LOOKS[0], ['dark', WIDE], TWO_LOOKS[1]];

/** Runs in the page. */
async function findFaults() {
  await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
  const dialog = document.querySelector('dialog[open]');
  const { violations } = await window.axe.run(dialog ?? document, { preload: false, resultTypes: ['violations'] });
  const { scrollWidth, clientWidth } = dialog ?? document.documentElement;
  return [
    ...(scrollWidth > clientWidth ? [`scrolls sideways by ${scrollWidth - clientWidth}px`] : []),
    ...violations
      .filter(({ impact }) => ['serious', 'critical'].includes(impact))
      .map(({ id, nodes: [node] }) => `${id}: ${node.html.slice(0, 160)} ${node.failureSummary.split('\n')[1]}`),
  ];
}

/** Looks at what a page shows in each theme and width, and collects what is wrong in `faults`. */
export async function createInspector(page) {
  const faults = [];
  const pending = new Set();
  page.on('request', (request) => pending.add(request));
  for (const event of ['requestfinished', 'requestfailed']) page.on(event, (request) => pending.delete(request));
  await page.emulateMedia({ reducedMotion: 'reduce' });
  await page.evaluate(axe.source);

  async function settled() {
    await page.getByRole('heading', { level: 1 }).waitFor();
    const waiting = async () => (await page.getByRole('progressbar', { name: 'Loading' }).count()) + pending.size;
    await expect.poll(waiting, { interval: 20 }).toBe(0);
  }

  return {
    faults,
    async visit(hash) {
      await page.evaluate(async (next) => {
        if (location.hash === next) return;
        location.hash = next;
        await new Promise((resolve) => addEventListener('hashchange', () => setTimeout(resolve), { once: true }));
      }, hash);
      await settled();
    },
    async inspect(name, looks) {
      for (const [colorScheme, viewport] of looks) {
        await page.emulateMedia({ colorScheme });
        await page.setViewportSize(viewport);
        await settled();
        for (const fault of await page.evaluate(findFaults))
          faults.push(`${name}, ${colorScheme} at ${viewport.width}: ${fault}`);
      }
    },
  };
}
