import { existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import OpenAI, { APIError } from 'openai';
import type { CreatedKey } from '../access/schemas.ts';
import { ApiClient } from '../client/api-client.ts';
import { SCRIPTED_JUDGE, SCRIPTED_MODEL, startScriptedModel } from '../demo/scripted-model.ts';
import { tellStory } from '../demo/story.ts';
import { AppError, messageOf } from '../lib/errors.ts';
import { randomToken } from '../lib/hashes.ts';
import { readSettings, type Settings } from '../lib/settings.ts';
import { untilStopped } from './signals.ts';
import { startServer } from './server.ts';

export interface DemoOptions {
  port: number;
  dataDir?: string;
  model?: string;
  serve?: boolean;
}

interface DemoModel {
  name: string;
  projectName: string;
  notice: string;
  settings: Partial<Settings>;
  close?(): void;
}

async function scriptedModel(): Promise<DemoModel> {
  const { url, close } = await startScriptedModel();
  return {
    name: SCRIPTED_MODEL,
    projectName: 'Scripted demo',
    notice:
      'The model is a scripted local server, so these figures measure no real model. Nothing leaves this machine.',
    settings: {
      OPENAI_BASE_URL: url,
      OPENAI_API_KEY: undefined,
      GOLDTRACE_JUDGE_MODEL: SCRIPTED_JUDGE,
      GOLDTRACE_CONCURRENCY: 16,
    },
    close,
  };
}

function usersModel(name: string, { OPENAI_API_KEY, OPENAI_BASE_URL, GOLDTRACE_JUDGE_MODEL }: Settings): DemoModel {
  if (!OPENAI_API_KEY && !OPENAI_BASE_URL)
    throw new AppError('invalid_input', '--model needs OPENAI_API_KEY or OPENAI_BASE_URL.');
  return {
    name,
    projectName: `Demo on ${name}`,
    notice: `This makes 1,000 to 2,500 short calls to your provider. ${name} may not share the script's fault, so the story may end otherwise.`,
    settings: { GOLDTRACE_JUDGE_MODEL: GOLDTRACE_JUDGE_MODEL ?? name },
  };
}

/** The demo never shares a database, because its worker would answer other projects' runs with its own model. */
function chooseFolder(given: string | undefined): string {
  if (given && existsSync(given) && readdirSync(given).length)
    throw new AppError('conflict', `${given} is not empty. Give the demo a new folder.`);
  if (given) return given;
  const folder = mkdtempSync(join(tmpdir(), 'goldtrace-demo-'));
  process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export async function demo(options: DemoOptions): Promise<void> {
  const given = readSettings({ ...process.env, DATABASE_URL: '', GOLDTRACE_PUBLIC_URL: '', GOLDTRACE_ADMIN_KEY: '' });
  const dataDir = chooseFolder(options.dataDir);
  const model = options.model ? usersModel(options.model, given) : await scriptedModel();
  const adminKey = randomToken();
  const settings = { ...given, ...model.settings, GOLDTRACE_ADMIN_KEY: adminKey };
  console.log(`Goldtrace demo. ${model.notice}`);

  const stopped = untilStopped();
  const server = await startServer(settings, {
    port: options.port,
    host: '127.0.0.1',
    dataDir,
    worker: true,
    projectName: model.projectName,
  });
  const openai = new OpenAI({ baseURL: settings.OPENAI_BASE_URL ?? null, apiKey: settings.OPENAI_API_KEY ?? 'none' });
  const { key } = await new ApiClient(server.url, adminKey).call<CreatedKey>('POST', '/api/keys', {
    name: 'Demo script',
    scope: 'admin',
  });
  const story = tellStory({ api: new ApiClient(server.url, key), openai, model: model.name }).then(async () => {
    if (options.serve ?? process.stdout.isTTY) {
      console.log(`\nSee it all in the dashboard, and press Ctrl-C when you are done:\n  ${server.signInLink}`);
      await stopped;
    } else {
      console.log(
        `\nTo see it in the dashboard, run ${options.dataDir ? `goldtrace serve --data-dir ${dataDir}` : 'the demo with --serve'}.`,
      );
    }
  });

  try {
    await Promise.race([story, stopped]);
  } catch (error) {
    throw error instanceof APIError ? new AppError('unavailable', `The provider failed: ${messageOf(error)}`) : error;
  } finally {
    await server.close();
    model.close?.();
  }
  // An interrupted story would otherwise go on calling.
  process.exit();
}
