import type { Command } from 'commander';
import { nonEmpty } from '../arguments.ts';

/** The flags that come before a verb. */
export interface Globals {
  config?: string;
  outputDir?: string;
  cacheDir?: string;
  json?: boolean;
  quiet?: boolean;
  verbose?: boolean;
  color: boolean;
}

/** A verb's own flags together with the global ones. */
export const flagsOf = <Flags>(command: Command): Flags & Globals => command.optsWithGlobals() as Flags & Globals;

/** `--json` may also follow the verb, as it does for the commands that use a server. */
export function verb(parent: Command, usage: string, description: string): Command {
  return parent.command(usage).description(description).option('--json', 'print the result as JSON');
}

/** The commands for evals that are kept as files. Each is imported when it runs. */
export function addFileCommands(program: Command): void {
  program
    .optionsGroup('Options for evals kept as files, which go before the command:')
    .option('-c, --config <file>', 'the eval (default: eval.yaml)', nonEmpty)
    .option('-o, --output-dir <dir>', 'where runs are stored (default: .evaling/runs)', nonEmpty)
    .option('--cache-dir <dir>', 'where answers are cached (default: .evaling/cache)', nonEmpty)
    .option('--json', 'print the result as JSON')
    .option('-q, --quiet', 'print only errors and what was asked for')
    .option('-v, --verbose', 'print each prompt, answer and grade')
    .option('--no-color', 'print no colours')
    .commandsGroup('Evals kept as files:');

  // Verbs go here, as in:
  // verb(program, 'list', '…').action(async (_, command: Command) => (await import('./list.ts')).list(flagsOf(command)));
}
