import { printable } from '../../client/reports/document.ts';
import { AppError } from '../../lib/errors.ts';

/** The item that a flag names, which may be left out if there is only one. */
export function theOne<Item>(flag: string, items: Item[], nameOf: (item: Item) => string, chosen?: string): Item {
  const names = [...new Set(items.map(nameOf))];
  const name = chosen ?? (names.length === 1 ? names[0] : undefined);
  const found = items.find((item) => nameOf(item) === name);
  if (found) return found;
  const problem = chosen === undefined ? `Choose one with --${flag}` : `There is no ${flag} "${chosen}". Choose one`;
  throw new AppError('invalid_input', printable(`${problem}: ${names.join(', ')}.`));
}
