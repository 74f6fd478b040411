import type { ProviderInfo } from './api.ts';

export const KINDS: Record<ProviderInfo['kind'], { label: string; defaultUrl: string }> = {
  openai: { label: 'OpenAI or compatible', defaultUrl: 'https://api.openai.com/v1' },
  anthropic: { label: 'Anthropic', defaultUrl: 'https://api.anthropic.com' },
};

export const rateText = (perMinute: number | null): string =>
  perMinute ? `${perMinute.toLocaleString()} a minute` : 'None';

/** The API replaces whatever has the name, which someone who adds a new one does not mean to do. */
export function newName(typed: string, taken: readonly { name: string | null }[]): string {
  const name = typed.trim();
  if (!name) throw new Error('Give it a name.');
  if (taken.some((other) => other.name === name)) throw new Error(`The name “${name}” is taken. Choose another.`);
  return name;
}

/** Reads one `Name: value` from each line. */
export function parseHeaders(text: string): Record<string, string> {
  const headers = new Map<string, string>();
  for (const [index, line] of text.split('\n').entries()) {
    if (!line.trim()) continue;
    const [, name, value] = /^\s*([^:\s]+)\s*:(.*)$/.exec(line) ?? [];
    if (!name || !value) throw new Error(`Line ${index + 1} of the headers must read “Name: value”.`);
    if (headers.has(name)) throw new Error(`The header ${name} is given twice.`);
    headers.set(name, value);
  }
  return Object.fromEntries(headers);
}
