import { type Command, Option } from 'commander';
import { REPORT_FORMATS } from '../../evals/reports/formats.ts';
import { nonEmpty, wholeNumber } from '../arguments.ts';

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

const globalOptions = (): Option[] => [
  new Option('-c, --config <file>', 'the eval (default: eval.yaml)').argParser(nonEmpty),
  new Option('-o, --output-dir <dir>', 'where runs are stored (default: .evaling/runs)').argParser(nonEmpty),
  new Option('--cache-dir <dir>', 'where answers are cached (default: .evaling/cache)').argParser(nonEmpty),
  new Option('--json', 'print the result as JSON'),
  new Option('-q, --quiet', 'print only errors and what was asked for'),
  new Option('-v, --verbose', 'print each prompt, answer and grade'),
  new Option('--no-color', 'print no colours'),
];

/** A verb's own flags together with the global ones. */
export function flagsOf<Flags>(command: Command): Flags & Globals {
  const [all, own] = [command.optsWithGlobals<Globals>(), command.opts<Globals>()];
  return { ...all, ...own, color: all.color && own.color !== false } as Flags & Globals;
}

/** The global flags may also follow the verb. Its help shows only `--json`. */
export function verb(parent: Command, usage: string, description: string): Command {
  const command = parent.command(usage).description(description);
  for (const option of globalOptions()) command.addOption(option.hideHelp(option.long !== '--json'));
  return command;
}

/** The commands that use a server have a `--json` of their own, and read no other. */
function passOnJson(program: Command, command: Command): void {
  if (program.getOptionValue('json')) command.setOptionValue('json', true);
}

function addReadingCommands(program: Command): void {
  verb(program, 'show <run>', 'print a stored run: latest, baseline, an id or a label')
    .option('--failures', 'the cells that did not pass, and why')
    .option('--case <id>', 'the answers to one case; with -v, in full', nonEmpty)
    .action(async (run: string, _, command: Command) => (await import('./show.ts')).show(run, flagsOf(command)));

  verb(program, 'list', 'list the stored runs, newest first')
    .option('--limit <count>', 'show no more than this', wholeNumber(1, 1e9), 20)
    .action(async (_, command: Command) => (await import('./list.ts')).list(flagsOf(command)));

  verb(program, 'compare <a> <b>', 'compare two runs or baseline files, and name the cases that moved')
    .option('--html <file>', 'write a page with both answers of each', nonEmpty)
    .option('--markdown <file>', 'write Markdown for a pull request', nonEmpty)
    .action(async (a: string, b: string, _, command: Command) =>
      (await import('./compare.ts')).compare(a, b, flagsOf(command)),
    );

  verb(program, 'export <run>', 'write a report of a stored run')
    .addOption(new Option('--format <format>', 'its form').choices(REPORT_FORMATS).makeOptionMandatory())
    .option('--out <file>', 'write it here instead of to standard output', nonEmpty)
    .option('--force', 'write over that file if it exists')
    .action(async (run: string, _, command: Command) => (await import('./export.ts')).exportRun(run, flagsOf(command)));

  const baseline = program.command('baseline').description('choose the run that later runs must match');
  verb(baseline, 'set <run>', 'pin a run as the baseline')
    .option('--file <file>', 'instead, write its results to a .json file to commit', nonEmpty)
    .action(async (run: string, _, command: Command) =>
      (await import('./baseline.ts')).setBaseline(run, flagsOf(command)),
    );
  verb(baseline, 'show', "print the pinned run's id").action(async (_, command: Command) =>
    (await import('./baseline.ts')).showBaseline(flagsOf(command)),
  );
}

/** The commands for evals that are kept as files. Each is imported when it runs. */
export function addFileCommands(program: Command): void {
  program.optionsGroup('Options for evals kept as files:').commandsGroup('Evals kept as files:');
  for (const option of globalOptions()) program.addOption(option);
  program.hook('preAction', passOnJson);

  addReadingCommands(program);
}
