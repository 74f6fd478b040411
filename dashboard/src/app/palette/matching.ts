import type { Command } from './commands.ts';

export interface Group {
  title: string;
  commands: Command[];
}

const MOST_IN_A_GROUP = 8;

/** The commands that hold every word typed. A whole label comes first, then one that starts so, and with it its group. */
export function matching(groups: Group[], typed: string): Group[] {
  const text = typed.toLowerCase();
  const words = text.split(/\s+/);
  const rankOf = (command?: Command): number => {
    const label = command?.label.toLowerCase() ?? '';
    return Number(label !== text) + Number(!label.startsWith(text));
  };

  return groups
    .map(({ title, commands }) => ({
      title,
      commands: commands
        .filter(({ label, note = '' }) =>
          words.every((word) => `${label} ${note} ${title}`.toLowerCase().includes(word)),
        )
        .sort((a, b) => rankOf(a) - rankOf(b))
        .slice(0, MOST_IN_A_GROUP),
    }))
    .sort((a, b) => rankOf(a.commands[0]) - rankOf(b.commands[0]));
}
