#!/usr/bin/env node
import { Command, CommanderError, Option } from 'commander';
import packageJson from '../../../package.json' with { type: 'json' };
import { FORMS } from '../formats/forms.ts';
import { repeated, wholeNumber } from './arguments.ts';
import type { BackupOptions, RestoreOptions } from './backup.ts';
import type { ExportOptions, ImportOptions } from './dataset.ts';
import type { DemoOptions } from './demo.ts';
import type { DistributeOptions } from './distribute.ts';
import { addEvalCommands } from './evals/commands.ts';
import { addFileCommands } from './files/commands.ts';
import { addProjectCommands } from './files/project-commands.ts';
import { addRunningCommands } from './files/running-commands.ts';
import type { ServeOptions } from './serve.ts';
import type { SignInLinkOptions } from './sign-in-link.ts';

// Exit codes 1 and 3 are verdicts of a release check, so no failure may use them.
const EXIT_ERROR = 2;

const port = wholeNumber(0, 65_535);

const dataDir = new Option('--data-dir <dir>', 'folder of the embedded database, unless DATABASE_URL is set').default(
  '.goldtrace',
);

const program = new Command('goldtrace')
  .description(packageJson.description)
  .version(packageJson.version)
  // After a command, --version is that command's own.
  .enablePositionalOptions()
  .showHelpAfterError('Add --help for the options. With npm they go after --, as in: npm start -- --port 8080')
  .exitOverride();

// Each command is imported when it runs, so that none pays for loading the others.
program
  .command('serve')
  .description('run the API, the dashboard and a worker')
  .option('--port <port>', 'port to listen on; 0 picks a free one', port, 4318)
  .option('--host <host>', 'address to listen on', '127.0.0.1')
  .addOption(dataDir)
  .option('--no-worker', 'leave runs to a separate `goldtrace worker`')
  .action(async (options: ServeOptions) => (await import('./serve.ts')).serve(options));

program
  .command('worker')
  .description('run a worker alone, on the PostgreSQL of DATABASE_URL')
  .option('--health-port <port>', 'answer GET /healthz and /readyz on this port of 127.0.0.1', port)
  .action(async (options: { healthPort?: number }) => (await import('./worker.ts')).worker(options));

program
  .command('backup <file>')
  .description('write the whole database to a file, or to standard output with -; the server may be running')
  .addOption(dataDir)
  .option('--force', 'write over a file that is there')
  .action(async (file: string, options: BackupOptions) => (await import('./backup.ts')).backup(file, options));

program
  .command('restore <file>')
  .description('load a backup, or standard input with -, into an empty database of either kind')
  .addOption(dataDir)
  .option('--without-secrets', "go on without the backup's secret key; provider keys must then be entered again")
  .action(async (file: string, options: RestoreOptions) => (await import('./backup.ts')).restore(file, options));

program
  .command('sign-in-link')
  .description("print a link that signs in the owner; run it with the server's folder or DATABASE_URL")
  .addOption(dataDir)
  .option('--url <url>', "the server's address (default: GOLDTRACE_PUBLIC_URL, or http://127.0.0.1:4318)")
  .action(async (options: SignInLinkOptions) => (await import('./sign-in-link.ts')).signInLink(options));

program
  .command('distribute')
  .description("spread the trace tables of DATABASE_URL over Citus's workers; safe to run again")
  .option('--worker <host:port>', 'register this Citus worker first; can be repeated', repeated)
  .option('--shards <count>', 'shards of each table, fixed from then on (default: 32)', wholeNumber(1, 1024))
  .action(async (options: DistributeOptions) => (await import('./distribute.ts')).distribute(options));

addEvalCommands(program);

const dataset = program.command('dataset').description("move cases between files and a server's dataset");
const format = new Option('--format <format>', "instead of going by the path's ending").choices(FORMS);

dataset
  .command('import <dataset> <path>')
  .alias('push')
  .description('save the cases of a file or a folder, all or nothing')
  .addOption(format)
  .option('--map <column=field>', 'what a column becomes: a field, "variable" or "ignore"; can be repeated', repeated)
  .addOption(
    new Option('--other-columns <target>', 'what columns with unknown names become').choices(['ignore', 'variable']),
  )
  .addOption(new Option('--split <split>', 'for the cases that name none').choices(['dev', 'held-out']))
  .option('--tag <tag>', 'add this tag to every case; can be repeated', repeated)
  .addOption(new Option('--create', 'create the dataset if there is none').conflicts('dryRun'))
  .option('--dry-run', 'show the columns, the counts and the problems, and save nothing')
  .option('--json', 'print the result as JSON')
  .action(async (name: string, path: string, options: ImportOptions) =>
    (await import('./dataset.ts')).importDataset(name, path, options),
  );

dataset
  .command('export <dataset> [path]')
  .alias('pull')
  .description('write the dev cases to a file, a folder or standard output')
  .addOption(format)
  .option('--force', 'write over files that are there')
  .action(async (name: string, path: string | undefined, options: ExportOptions) =>
    (await import('./dataset.ts')).exportDataset(name, path, options),
  );

program
  .command('demo')
  .description('tell the whole story with a scripted model, in a project of its own')
  .option('--port <port>', 'port of its dashboard; 0 picks a free one', port, 0)
  .option('--data-dir <dir>', 'keep its database in this new folder, instead of removing it at the end')
  .option('--model <name>', 'use this model of your provider (OPENAI_API_KEY, OPENAI_BASE_URL), at your cost')
  .option('--serve', 'keep the dashboard up afterwards (the default on a terminal)')
  .option('--no-serve', 'exit when the story ends')
  .action(async (options: DemoOptions) => (await import('./demo.ts')).demo(options));

addFileCommands(program);
addRunningCommands(program);
addProjectCommands(program);

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exit(error.exitCode && EXIT_ERROR);
  // A file that cannot be read or written is no fault of the program's, and the message names it.
  // `run` is bundled apart, with an AppError of its own.
  const expected = error instanceof Error && (error.name === 'AppError' || 'syscall' in error);
  console.error(expected ? `goldtrace: ${error.message}` : error);
  process.exit(EXIT_ERROR);
}
