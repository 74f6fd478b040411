import { existsSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { isJsonObject } from '../../lib/json.ts';
import { ParseError, pythonStr } from '../python/values.ts';
import { readPythonYaml, type YamlFile } from '../python/yaml.ts';
import { faultAt, placeOf, readTextFile } from './problems.ts';

const SECRETS_FILE = '.evaling.secrets.yaml';

export interface Secrets {
  /** The environment, with what the files add. */
  env: NodeJS.ProcessEnv;
  /** Every value of every file, used or not. */
  values: string[];
  /** Those that exist, the one that wins first. */
  files: string[];
  warnings: string[];
}

function parse(file: string): YamlFile {
  try {
    return readPythonYaml(readTextFile(file));
  } catch (error) {
    // The parser's own words may quote a key.
    throw error instanceof ParseError
      ? faultAt(placeOf(file, error.line), 'This is not YAML that can be read.')
      : error;
  }
}

function readSecretsFile(file: string): [string, string][] {
  const { value, lineOf } = parse(file);
  const refuse = (line?: number): never => {
    throw faultAt(placeOf(file, line), 'A secrets file is a flat map, with one NAME: value on each line.');
  };
  if (value === null) return [];
  if (!isJsonObject(value)) return refuse();
  return Object.entries(value).flatMap(([name, secret]): [string, string][] => {
    if (isJsonObject(secret) || Array.isArray(secret)) refuse(lineOf([name]));
    return secret === null ? [] : [[name, pythonStr(secret)]];
  });
}

export function loadSecrets(baseDir: string, environment = process.env): Secrets {
  const named = environment.EVALING_SECRETS ? [resolve(environment.EVALING_SECRETS)] : [];
  if (!named.every(existsSync)) throw faultAt('EVALING_SECRETS', `There is no file ${named.join()}.`);
  const files = [...named, join(baseDir, SECRETS_FILE), join(homedir(), '.config/evaling/secrets.yaml')].filter(
    existsSync,
  );
  const entries = files.toReversed().flatMap(readSecretsFile);
  const env: NodeJS.ProcessEnv = { ...environment };
  for (const [name, value] of Object.entries(Object.fromEntries(entries))) env[name] ||= value;
  const isOpen = (file: string): boolean => process.platform !== 'win32' && (statSync(file).mode & 0o044) !== 0;
  return {
    env,
    files,
    values: entries.map(([, value]) => value),
    warnings: files.filter(isOpen).map((file) => `Other users can read ${placeOf(file)}. Run chmod 600 on it.`),
  };
}
