import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { ScorerContext } from '../../engine/scorers/types.ts';
import { pythonJson } from '../../formats/python/json.ts';
import { AppError, messageOf } from '../../lib/errors.ts';
import { stringifyJson } from '../../lib/json.ts';
import { Child, type Program } from './child.ts';
import { type CaseSource, openSource, type SourceSpec } from './source.ts';

type Language = Parameters<ScorerContext['loadFunction']>[0];

/** The build puts both scripts beside this code. */
const script = (name: string): string => fileURLToPath(new URL(name, import.meta.url));

function programFor(language: Language, env: NodeJS.ProcessEnv): Program {
  if (language === 'javascript')
    return { command: process.execPath, args: [script('bridge.mjs')], env, advice: '', encode: stringifyJson };
  return {
    command: env.GOLDTRACE_PYTHON || 'python3',
    // No buffering of what the user prints, and no __pycache__ in their folders.
    args: ['-u', '-B', script('bridge.py')],
    env,
    advice: 'Install Python 3, or name it in GOLDTRACE_PYTHON',
    encode: pythonJson,
  };
}

function requireFile(path: string): void {
  if (!existsSync(path)) throw new AppError('invalid_input', `There is no file ${path}.`);
}

/** The user's own code, for one run. A language's process starts at its first use, and lives until `close`. */
export class Bridges {
  readonly #env: NodeJS.ProcessEnv;
  readonly #children = new Map<Language, Child>();
  readonly #isMuted: boolean;
  #sources = 0;
  #isClosed = false;

  /** `isMuted` drops what the code prints, which may be a case. */
  constructor(env: NodeJS.ProcessEnv = process.env, { isMuted = false } = {}) {
    this.#isMuted = isMuted;
    this.#env = env;
  }

  readonly loadFunction: ScorerContext['loadFunction'] = async (language, path, name) => {
    requireFile(path);
    try {
      await this.#child(language).ask({ action: 'load', path, name, given: [] });
    } catch (error) {
      throw new AppError('invalid_input', `${name} in ${path} ${messageOf(error)}.`);
    }
    return async (given, signal) => this.#child(language).ask({ action: 'call', path, name, given }, signal);
  };

  /** Calls the factory of a Python case source. */
  async openSource(spec: SourceSpec, baseDir: string): Promise<CaseSource> {
    const [, file, name] = /^(.+):(\w+)$/.exec(spec.source) ?? [];
    if (!file || !name)
      throw new AppError('invalid_input', `Write the source as file.py:factory, and not ${spec.source}.`);
    const path = resolve(baseDir, file);
    requireFile(path);
    const handle = ++this.#sources;
    return openSource(spec, async (action, ...given) =>
      this.#child('python').ask({ action, path, name, given: [handle, ...given] }),
    );
  }

  close(): void {
    this.#isClosed = true;
    for (const child of this.#children.values()) child.close();
  }

  /** One that crashed is replaced, so that one bad case does not fail all that follow. */
  #child(language: Language): Child {
    if (this.#isClosed) throw new Error('was called after the end of the run');
    let child = this.#children.get(language);
    if (!child || child.hasEnded)
      this.#children.set(language, (child = new Child(programFor(language, this.#env), this.#isMuted)));
    return child;
  }
}
