import { spawnSync } from 'node:child_process';
import { accessSync, constants, existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import packageJson from '../../../package.json' with { type: 'json' };
import { loadEval } from '../formats/evals/load.ts';
import { loadSecrets, type Secrets } from '../formats/evals/secrets.ts';
import type { Suite } from '../formats/evals/suite.ts';
import { messageOf } from '../lib/errors.ts';
import { type Json, mapJson } from '../lib/json.ts';
import { Bridges } from './bridges/index.ts';
import { AnswerCache } from './running/cache.ts';
import { Ledger } from './running/ledger.ts';
import { Model } from './running/model.ts';
import { concealerOf } from './running/privacy.ts';
import { keyNameOf, keyProblem, serverOf } from './running/providers/endpoints.ts';
import { RunStore } from './store/runs.ts';
import { DEFAULT_CONFIG, explainSettings, resolveSettings, type SettingsFlags } from './store/settings.ts';

export type Facts = Record<string, string | number | boolean | null | undefined | string[] | object>;
export type Diagnosis = Record<string, Facts | Facts[]>;

export interface DiagnosisOptions extends SettingsFlags {
  config?: string;
  checkProviders?: boolean;
}

function describeCases({ cases }: Suite): string {
  if ('list' in cases) return `${cases.list.length} inline`;
  return Object.entries(cases)
    .flatMap(([kind, name]) => (typeof name === 'string' ? `${kind} ${name}` : []))
    .join();
}

const describeSuite = (suite: Suite): Facts => ({
  models: suite.models.map(({ id }) => id),
  variants: suite.variants.map(({ name }) => name),
  judges: Object.keys(suite.judges),
  criteria: suite.scorecard.map(({ criterion }) => criterion),
  cases: describeCases(suite),
  no_look: suite.privacy.no_look,
});

/** The names of keys, and whether they are set. Never their values. */
const describeModels = (suite: Suite, { env }: Secrets): Facts[] =>
  suite.models.map((model) => ({
    ...{ id: model.id, provider: model.provider, role: model.role, command: model.command ?? null },
    base_url: serverOf(model, env)?.baseUrl.replace(/\/\/[^/]*@/, '//') ?? null,
    api_key_env: keyNameOf(model) ?? null,
    api_key_found: keyNameOf(model) && Boolean(serverOf(model, env)?.apiKey),
  }));

/** Whether the cases can be found. `validate` reads them. */
function caseProblems({ cases }: Suite, env: NodeJS.ProcessEnv): string[] {
  if ('dataset' in cases) return env.GOLDTRACE_API_KEY ? [] : ['The cases are on a server. Set GOLDTRACE_API_KEY.'];
  const path = 'file' in cases ? cases.file : 'folder' in cases && cases.folder;
  return path && !existsSync(path) ? [`The cases are to be in ${path}, which is not there.`] : [];
}

function pythonVersion({ GOLDTRACE_PYTHON: named }: NodeJS.ProcessEnv): string {
  const { error, stdout } = spawnSync(named || 'python3', ['--version'], { encoding: 'utf8', timeout: 10_000 });
  if (error) throw new Error(`This eval needs Python (${error.message}). Install it, or name it in GOLDTRACE_PYTHON.`);
  return stdout.trim();
}

/** Asks of the nearest folder that exists, since a run makes the rest. */
function requireWritable(path: string): boolean {
  if (!existsSync(path)) return requireWritable(dirname(path));
  accessSync(path, constants.W_OK);
  return true;
}

async function callEachModel(suite: Suite, secrets: Secrets, problems: string[]): Promise<Facts[]> {
  const [bridges, conceal] = [new Bridges(secrets.env), concealerOf(suite, secrets)];
  const ledger = new Ledger(undefined, undefined);
  const calling = { directory: suite.directory, env: secrets.env, bridges, ledger, conceal, log() {} };
  const messages = [{ role: 'user', parts: [{ type: 'text' as const, text: 'Reply with OK.' }] }];
  const checks: Facts[] = [];
  for (const spec of suite.models) {
    const { id, provider } = spec;
    try {
      const model = await Model.open({ ...spec, max_retries: 0 }, calling);
      const { cost_usd } = await model.ask({ messages, signal: new AbortController().signal, draw: 0 });
      checks.push({ id, provider, reachable: true, cost_usd });
    } catch (error) {
      checks.push({ id, provider, reachable: false, error: messageOf(error) });
      problems.push(`The model "${id}" did not answer: ${messageOf(error)}`);
    }
  }
  bridges.close();
  return checks;
}

/** What is broken is a finding, and never ends the report. */
export async function diagnose(options: DiagnosisOptions): Promise<{ sections: Diagnosis; problems: string[] }> {
  const problems: string[] = [];
  async function attempt<Result>(find: () => Result): Promise<Awaited<Result> | undefined> {
    try {
      return await find();
    } catch (error) {
      problems.push(messageOf(error));
      return undefined;
    }
  }

  const path = resolve(options.config ?? DEFAULT_CONFIG);
  const suite = await attempt(() => loadEval(path));
  const config = { path, found: existsSync(path), error: problems[0] ?? null, ...(suite && describeSuite(suite)) };
  const project = suite ?? { directory: dirname(path) };
  const settings = await attempt(() => resolveSettings(options, project));
  const secrets = await attempt(() => loadSecrets(project.directory));
  const env = secrets?.env ?? process.env;
  problems.push(
    ...(secrets?.warnings ?? []),
    ...(suite?.models ?? []).flatMap((model) => keyProblem(model, env) ?? []),
  );
  if (suite) problems.push(...caseProblems(suite, env));
  const needsPython =
    suite && ('source' in suite.cases || suite.scorecard.some(({ scorer }) => scorer.type === 'python'));

  const sections: Diagnosis = {
    goldtrace: {
      version: packageJson.version,
      node: process.versions.node,
      // What an MCP client is to start.
      executable: process.argv[1],
      platform: `${process.platform} ${process.arch}`,
      python: needsPython ? await attempt(() => pythonVersion(env)) : undefined,
    },
    config,
    settings: settings ? explainSettings(options, project) : {},
    secrets: { files: secrets?.files ?? [], env_var: env.EVALING_SECRETS ?? null },
    models: suite && secrets ? describeModels(suite, secrets) : [],
  };
  if (settings) {
    const store = new RunStore(settings.outputDir);
    sections.cache = { enabled: settings.cache, ...(await attempt(() => new AnswerCache(settings.cacheDir).info())) };
    sections.runs = {
      path: store.directory,
      count: await attempt(() => store.list((damage) => problems.push(damage.message)).length),
      baseline: await attempt(() => store.pinned() && store.resolve('baseline').id),
      writable: (await attempt(() => requireWritable(store.directory))) ?? false,
    };
  }
  if (!suite || !secrets) return { sections, problems };

  if (options.checkProviders) sections.provider_checks = await callEachModel(suite, secrets, problems);
  const conceal = concealerOf(suite, secrets);
  const concealed = mapJson(sections as Json, conceal) as Diagnosis;
  return { sections: concealed, problems: [...new Set(problems)].map(conceal) };
}
