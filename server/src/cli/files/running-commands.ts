import { type Command, InvalidArgumentError } from 'commander';
import { nonEmpty, repeated, wholeNumber } from '../arguments.ts';
import { flagsOf, verb } from './commands.ts';

function notNegative(text: string): number {
  if (text.trim() && Number(text) >= 0 && Number.isFinite(Number(text))) return Number(text);
  throw new InvalidArgumentError('It must be a number, 0 or more, such as 2.5.');
}

const withFilters = (command: Command): Command =>
  command
    .option('--model <id>', 'only this model; can be repeated', repeated)
    .option('--variant <name>', 'only this variant; can be repeated', repeated)
    .option('--case <id>', 'only this case; can be repeated', repeated)
    .option('--tag <tag>', 'only the cases with this tag; can be repeated', repeated)
    .option('--sample <count>', 'only this many cases, drawn at random', wholeNumber(1, 1e9))
    .option('--sample-seed <seed>', 'draw the same sample again', wholeNumber(0, Number.MAX_SAFE_INTEGER))
    .option('--repeats <count>', "answers for each case, instead of the file's repeats", wholeNumber(1, 100))
    .option('--no-look', 'store and show no text of a case or an answer');

export function addRunningCommands(program: Command): void {
  withFilters(verb(program, 'run [config]', 'answer and grade every case with every variant and model'))
    .option('--dry-run', 'the same as validate')
    .option('--max-cost <usd>', 'start no call once this much is spent', notNegative)
    .option('--fail-fast', 'stop at the first cell that does not pass')
    .option('--no-cache', 'neither read nor write cached answers')
    .option('--resume <run>', 'finish a run that was cut short', nonEmpty)
    .option('--baseline <run>', 'fail if it is worse than this run or baseline file', nonEmpty)
    .option('--label <label>', 'a name to refer to the run by', nonEmpty)
    .option('--concurrency <count>', 'cells under way at once (default: 8)', wholeNumber(1, 10_000))
    .option('--html <file>', 'also write a report as a page', nonEmpty)
    .option('--markdown <file>', 'also write Markdown for a pull request', nonEmpty)
    .option('--junit <file>', 'also write JUnit XML', nonEmpty)
    .option('--log-requests <file>', 'write each request and reply as a line of JSON', nonEmpty)
    .action(async (config: string | undefined, { dryRun }: { dryRun?: boolean }, command: Command) =>
      dryRun
        ? (await import('./validate.ts')).validate(config, flagsOf(command))
        : (await import('./run.ts')).run(config, flagsOf(command)),
    );

  withFilters(verb(program, 'validate [config]', 'render every request and estimate the cost, with no call')).action(
    async (config: string | undefined, _, command: Command) =>
      (await import('./validate.ts')).validate(config, flagsOf(command)),
  );

  verb(program, 'schema', 'print the JSON Schema of eval.yaml, for an editor').action(async () => {
    const { configJsonSchema } = await import('../../formats/evals/schema.ts');
    console.log(JSON.stringify(configJsonSchema(), null, 2));
  });

  const cache = program.command('cache').description('look at the cached answers, or remove them');
  verb(cache, 'info', 'print their number, size and age').action(async (_, command: Command) =>
    (await import('./cache.ts')).cacheInfo(flagsOf(command)),
  );
  verb(cache, 'clear', 'remove them')
    .option('--older-than <days>', 'only those older than this', notNegative)
    .option('-y, --yes', 'do not ask first')
    .action(async (_, command: Command) => (await import('./cache.ts')).clearCache(flagsOf(command)));
}
