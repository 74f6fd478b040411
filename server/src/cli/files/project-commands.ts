import { type Command, Option } from 'commander';
import { STARTER_PROVIDERS } from '../../evals/scaffolds/starter.ts';
import { nonEmpty } from '../arguments.ts';
import { flagsOf, verb } from './commands.ts';

/** The commands that set a project up, and connect it with an agent or a server. */
export function addProjectCommands(program: Command): void {
  verb(program, 'init', 'write a small eval that runs offline')
    .addOption(new Option('--provider <name>', 'whose model answers').choices(STARTER_PROVIDERS).default('mock'))
    .option('--force', 'write over files that are there')
    .action(async (_, command: Command) => (await import('./init.ts')).init(flagsOf(command)));

  verb(program, 'doctor', 'check the config, the settings and the keys; exit 1 on a problem')
    .option('--check-providers', 'also make one small, paid call to each model')
    .action(async (_, command: Command) => (await import('./doctor.ts')).doctor(flagsOf(command)));

  verb(program, 'calibrate', "write an eval that tests a judge against your ratings of a run's answers")
    .requiredOption('--from-run <run>', 'the run whose answers you rated', nonEmpty)
    .requiredOption('--labels <file>', 'CSV or JSONL with case_id and rating', nonEmpty)
    .option('--out <dir>', 'a new or empty folder', nonEmpty, 'calibration')
    .option('--variant <name>', 'if the run has several')
    .option('--model <id>', 'if the run has several')
    .option('--judge-model <id>', 'the model that is to judge', nonEmpty, 'claude-sonnet-5')
    .action(async (_, command: Command) => (await import('./calibrate.ts')).calibrate(flagsOf(command)));

  verb(program, 'upload <run>', "show a run in a server's dashboard")
    .option('--suite <name>', "what the eval is called there (default: its folder's name)", nonEmpty)
    .action(async (run: string, _, command: Command) => (await import('./upload.ts')).upload(run, flagsOf(command)));

  const prompt = program.command('prompt').description("send an eval's prompt to a server");
  verb(prompt, 'push <name> [config]', 'save a variant and a model as a version of this prompt')
    .option('--variant <name>', 'if the eval has several')
    .option('--model <id>', 'if the eval has several')
    .option('--provider <name>', "one of the server's providers, which is to answer", nonEmpty)
    .option('--version <version>', 'what to call it (default: a hash of its content)', nonEmpty)
    .option('--label <label>', 'move this label to it, such as staging', nonEmpty)
    .action(async (name: string, config: string | undefined, _, command: Command) =>
      (await import('./push-prompt.ts')).pushPrompt(name, config, flagsOf(command)),
    );

  program
    .command('mcp')
    .description('serve tools for a coding agent on standard input and output')
    .action(async (_, command: Command) => (await import('./mcp.ts')).mcp(flagsOf(command)));
}
