import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { z } from 'zod';
import { LooseBoolean, looseNumber } from '../../formats/python/fields.ts';
import { ParseError } from '../../formats/python/values.ts';
import { readPythonYaml } from '../../formats/python/yaml.ts';
import { AppError } from '../../lib/errors.ts';
import { describeIssues } from '../../lib/schemas.ts';

export const DEFAULT_CONFIG = 'eval.yaml';

/** The `settings` of a config, and the whole of the user's file. Numbers and booleans may be quoted. */
export const SettingsBlock = z
  .strictObject({
    output_dir: z.string().min(1),
    cache_dir: z.string().min(1),
    concurrency: looseNumber(z.int('must be a whole number').min(1, 'must be at least 1')),
    cache: LooseBoolean,
  })
  .partial();
export type SettingsBlock = z.infer<typeof SettingsBlock>;

export interface SettingsFlags {
  outputDir?: string | undefined;
  cacheDir?: string | undefined;
  concurrency?: number | undefined;
  /** Leave it out unless `--no-cache` was given. */
  cache?: boolean | undefined;
}

export interface Project {
  /** The config's folder. */
  directory: string;
  settings?: SettingsBlock | undefined;
}

/** The folders are absolute. */
export interface EvalSettings {
  outputDir: string;
  cacheDir: string;
  concurrency: number;
  cache: boolean;
}

function readYaml(path: string): unknown {
  try {
    return readPythonYaml(new TextDecoder().decode(readFileSync(path))).value;
  } catch (error) {
    if (!(error instanceof ParseError)) throw error;
    throw new AppError('invalid_input', `${path}, line ${error.line}: ${error.message}`);
  }
}

function checked(block: unknown, place: string): SettingsBlock {
  const parsed = SettingsBlock.safeParse(block ?? {});
  if (parsed.success) return parsed.data;
  throw new AppError('invalid_input', `${place}: ${describeIssues(parsed.error)}`);
}

function userConfigPath(env: NodeJS.ProcessEnv = process.env): string {
  return env.EVALING_USER_CONFIG || join(homedir(), '.config', 'evaling', 'config.yaml');
}

function fromEnvironment(env: NodeJS.ProcessEnv): SettingsBlock {
  const blocks = SettingsBlock.keyof().options.map((key) => {
    const name = `EVALING_${key.toUpperCase()}`;
    return env[name] ? checked({ [key]: env[name].trim() }, name) : {};
  });
  return blocks.reduce((all, block) => ({ ...all, ...block }));
}

function fromUser(env: NodeJS.ProcessEnv): SettingsBlock {
  const path = userConfigPath(env);
  return existsSync(path) ? checked(readYaml(path), path) : {};
}

/** A flag beats the environment, then the config, then the user's file. A path in a file starts at the config's folder. */
export function resolveSettings(
  flags: SettingsFlags,
  project: Project,
  env: NodeJS.ProcessEnv = process.env,
): EvalSettings {
  const user = fromUser(env);
  const config = project.settings ?? {};
  const typed = fromEnvironment(env);
  const folder = (flag: string | undefined, key: 'output_dir' | 'cache_dir', fallback: string): string =>
    resolve(flag ?? typed[key] ?? resolve(project.directory, config[key] ?? user[key] ?? fallback));
  return {
    outputDir: folder(flags.outputDir, 'output_dir', '.evaling/runs'),
    cacheDir: folder(flags.cacheDir, 'cache_dir', '.evaling/cache'),
    concurrency: flags.concurrency ?? typed.concurrency ?? config.concurrency ?? user.concurrency ?? 8,
    cache: flags.cache ?? typed.cache ?? config.cache ?? user.cache ?? true,
  };
}

/** Each setting, with the place that decided it. */
export function explainSettings(
  flags: SettingsFlags,
  project: Project,
  env: NodeJS.ProcessEnv = process.env,
): Record<string, { value: string; from: string }> {
  const settings = resolveSettings(flags, project, env);
  const fields = {
    output_dir: 'outputDir',
    cache_dir: 'cacheDir',
    concurrency: 'concurrency',
    cache: 'cache',
  } as const;
  const explained = SettingsBlock.keyof().options.map((key) => {
    const places = {
      'command line': flags[fields[key]],
      [`EVALING_${key.toUpperCase()}`]: fromEnvironment(env)[key],
      config: project.settings?.[key],
      [userConfigPath(env)]: fromUser(env)[key],
    };
    const from = Object.keys(places).find((place) => places[place] !== undefined) ?? 'default';
    return [key, { value: String(settings[fields[key]]), from }] as const;
  });
  return Object.fromEntries(explained);
}

/** Reads only the `settings`, so that earlier runs can be read while the rest of the config is being edited. */
export function readProject(config?: string): Project {
  const path = resolve(config ?? DEFAULT_CONFIG);
  if (!existsSync(path)) {
    if (config === undefined) return { directory: dirname(path) };
    throw new AppError('not_found', `There is no config at ${path}.`);
  }
  const { data } = z.object({ settings: z.unknown().optional() }).safeParse(readYaml(path));
  return { directory: dirname(path), settings: checked(data?.settings, `${path}, settings`) };
}

/** For a command that does not load the whole config. */
export function projectSettings(
  flags: SettingsFlags & { config?: string | undefined },
  env: NodeJS.ProcessEnv = process.env,
): EvalSettings {
  return resolveSettings(flags, readProject(flags.config), env);
}
