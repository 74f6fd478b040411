import { type Command, Option } from 'commander';
import { nonEmpty, positiveNumber, rate, repeated, wholeNumber } from '../arguments.ts';
import type { EvaluateFlags } from '../evaluate.ts';
import type { RecordingFlags } from '../record-baseline.ts';
import type { ReleaseCheckFlags } from '../release-check.ts';

const ESTIMATE = ['--estimate', 'say what it would cost, and run nothing'] as const;

function withTarget(command: Command, versionFlag: string): Command {
  return command
    .requiredOption('--dataset <name>', 'dataset to run')
    .optionsGroup('What answers (a prompt, an endpoint, a module or a command):')
    .option('--prompt <name>', 'a prompt that the server keeps')
    .option(`${versionFlag} <version>`, 'its version or label', nonEmpty)
    .option('--endpoint <name>', 'an endpoint that the server knows', nonEmpty)
    .option('--module <file>', 'a JavaScript module that exports generate(input, draw)', nonEmpty)
    .option('--command <line>', 'a shell command that reads and prints JSON, run for each draw', nonEmpty)
    .option('--commit <id>', "the code's commit (default: that of this folder, or of the CI job)", nonEmpty)
    .option('--fingerprint <text>', 'whatever else its answers depend on, such as an index', nonEmpty);
}

function withRunning(command: Command): Command {
  return command
    .optionsGroup('Running:')
    .option('--concurrency <count>', 'answers under way at once', wholeNumber(1, 1000))
    .option('--draws-per-minute <count>', 'start no more than this', wholeNumber(1, 1e6))
    .option('--max-cost <usd>', 'stop, incomplete, once this is spent', positiveNumber)
    .option('--stream', "stream a prompt's answers, for their time to first token")
    .option('--answer-timeout <seconds>', 'for a module or a command', wholeNumber(1, 86_400), 300)
    .option('--timeout <seconds>', 'cancel, and exit 3, after this long', wholeNumber(1, 86_400), 3600)
    .optionsGroup('Reports:')
    .option('--json', 'print JSON instead of the summary')
    .option('--json-file <file>', 'write JSON here', nonEmpty)
    .option('--markdown <file>', 'write Markdown here', nonEmpty);
}

/** The commands that run a dataset on a server. */
export function addEvalCommands(program: Command): void {
  const check = withTarget(program.command('release-check'), '--candidate')
    .description('compare a candidate with a baseline; exit 0 pass, 1 block, 2 error, 3 incomplete')
    .optionsGroup('The baseline:')
    .option('--baseline <version>', 'a version or label of the prompt', nonEmpty)
    .option('--baseline-prompt <name>', 'if it is not that of --prompt')
    .option('--baseline-endpoint <name>', 'as --endpoint', nonEmpty)
    .option('--baseline-module <file>', 'as --module', nonEmpty)
    .option('--baseline-command <line>', 'as --command', nonEmpty)
    .option('--baseline-commit <id>', 'required for any of those three', nonEmpty)
    .option('--baseline-fingerprint <text>', 'as --fingerprint', nonEmpty)
    .option('--stored', 'use its recording instead of calling it; with no baseline, the latest recording')
    .optionsGroup('The gate:')
    .addOption(
      new Option('--rule <rule>', 'threshold takes no extra draws, and blocks noise').choices([
        'adaptive',
        'threshold',
      ]),
    )
    .option('--repeats <count>', 'draws of each case in the first run', wholeNumber(3, 20), 3)
    .option('--min-pass-rate <rate>', 'block below this, from 0 to 1', rate)
    .option('--max-cost-per-answer <usd>', 'block above this', positiveNumber)
    .option('--max-p95-latency <ms>', 'block above this', positiveNumber)
    .option(...ESTIMATE);
  withRunning(check)
    .addOption(new Option('--junit <file>', 'write JUnit XML here').argParser(nonEmpty).conflicts('estimate'))
    .action(async (flags: ReleaseCheckFlags) => (await import('../release-check.ts')).releaseCheck(flags));

  const recording = withTarget(program.command('record-baseline'), '--version')
    .description("store a release's results for `release-check --stored`; exit 0, 2 error, 3 incomplete")
    .optionsGroup('The recording:')
    .option('--repeats <count>', 'draws of each case', wholeNumber(3, 30), 3)
    .option('--refresh', 'record it anew, as after a change of the model');
  withRunning(recording).action(async (flags: RecordingFlags) =>
    (await import('../record-baseline.ts')).recordBaseline(flags),
  );

  const run = withTarget(program.command('evaluate'), '--version')
    .description("run a server's dev cases and report the pass rate; exit 0, 2 error, 3 incomplete")
    .optionsGroup('The run:')
    .option('--repeats <count>', 'draws of each case', wholeNumber(1, 100), 3)
    .option('--tag <tag>', 'only cases with this tag; can be repeated', repeated)
    .option('--sample <count>', 'only this many cases, chosen at random', wholeNumber(1, 1e9))
    .option('--sample-seed <number>', 'one seed always chooses the same', wholeNumber(0, 1e9))
    .option('--series <name>', 'run again, and alert, if it scores 5 points below the last of this name', nonEmpty)
    .option('--cache', 'reuse earlier answers of the same prompt version')
    .option(...ESTIMATE);
  withRunning(run).action(async (flags: EvaluateFlags) => (await import('../evaluate.ts')).evaluate(flags));
}
