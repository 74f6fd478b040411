import { isAllowed } from './menu.ts';
import { SECTIONS } from './sections.ts';

const KEYS: Record<string, string | undefined> = {
  overview: 'o',
  review: 'r',
  alerts: 'a',
  traces: 't',
  features: 'f',
  datasets: 'd',
  prompts: 'p',
  playground: 'l',
  runs: 'u',
  'release-checks': 'c',
  judges: 'j',
};

/** The pages that `g` and one more key lead to. */
export function jumps(): { key: string; slug: string; label: string }[] {
  const pages = SECTIONS.filter(isAllowed).flatMap(({ slug, label }) => {
    const key = KEYS[slug];
    return key ? { key, slug, label } : [];
  });
  return [...pages, { key: 's', slug: 'settings', label: 'Settings' }];
}
