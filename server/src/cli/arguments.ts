import { InvalidArgumentError } from 'commander';

export const wholeNumber =
  (least: number, most: number) =>
  (text: string): number => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`It must be a whole number from ${least} to ${most}.`);
  };

export function positiveNumber(text: string): number {
  if (Number(text) > 0 && Number.isFinite(Number(text))) return Number(text);
  throw new InvalidArgumentError('It must be a number above 0, such as 2.5.');
}

export function rate(text: string): number {
  if (text.trim() && Number(text) >= 0 && Number(text) <= 1) return Number(text);
  throw new InvalidArgumentError('It must be from 0 to 1, such as 0.9.');
}

/** An unset variable in a script must not turn into a default. */
export function nonEmpty(text: string): string {
  if (text.trim()) return text;
  throw new InvalidArgumentError('It cannot be empty.');
}

export const repeated = (value: string, earlier: string[] = []): string[] => [...earlier, value];
