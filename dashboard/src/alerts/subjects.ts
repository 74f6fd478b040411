import { links } from '../app/links.ts';

const TYPES = {
  feature: { noun: 'Feature', pageOf: links.feature },
  prompt: { noun: 'Prompt', pageOf: links.prompt },
  dataset: { noun: 'Dataset', pageOf: links.dataset },
  judge: { noun: 'Judge', pageOf: links.judge },
};

/** A subject is its type, a colon, and a name that may have colons of its own. */
export function describeSubject(subject: string): { label: string; href: string } {
  const colon = subject.indexOf(':');
  const { noun, pageOf } = TYPES[subject.slice(0, colon) as keyof typeof TYPES];
  const name = subject.slice(colon + 1);
  return { label: `${noun} “${name}”`, href: pageOf(name) };
}
