import { loadEval } from '../../formats/evals/load.ts';
import { realPath } from '../../formats/evals/media.ts';
import { faultAt, placeOf } from '../../formats/evals/problems.ts';
import { ModelSpec } from '../../formats/evals/schema.ts';
import { loadSecrets } from '../../formats/evals/secrets.ts';
import type { Suite, SuiteCase, SuiteModel, Variant } from '../../formats/evals/suite.ts';
import { AppError } from '../../lib/errors.ts';
import { sha256 } from '../../lib/hashes.ts';
import { stringifyJson } from '../../lib/json.ts';
import { Bridges } from '../bridges/index.ts';
import { DEFAULT_CONFIG, type EvalSettings, resolveSettings, type SettingsFlags } from '../store/settings.ts';
import { AnswerCache } from './cache.ts';
import { type CaseSet, openCases } from './cases.ts';
import { criteriaOf, Grader, judgeCallsOf } from './grader.ts';
import { Ledger } from './ledger.ts';
import { type Calling, Model } from './model.ts';
import { concealerOf, shownId } from './privacy.ts';
import { partsOf, Renderer } from './render.ts';
import { checkFilters, chooseCases, chooseGroups, type Chosen, type Filters } from './selection.ts';

const UNSENDABLE: Partial<Record<ModelSpec['provider'], string[]>> = {
  openai: ['video'],
  'openai-compatible': ['video'],
  anthropic: ['audio', 'video'],
};

export interface EvalOptions extends Filters, SettingsFlags {
  /** The default is eval.yaml. */
  config?: string | undefined;
  noLook?: boolean | undefined;
  repeats?: number | undefined;
  maxCostUsd?: number | undefined;
}

export interface Setting {
  suite: Suite;
  settings: EvalSettings;
}

/** All that a run needs, checked, with nothing called or written yet. */
export interface Plan extends Setting, Calling {
  variants: Variant[];
  models: Model[];
  /** The models that grading calls. */
  judges: Set<SuiteModel>;
  set: CaseSet;
  cases: Chosen;
  renderer: Renderer;
  grader: Grader;
  cache: AnswerCache | undefined;
  warnings: Set<string>;
  /** Of the config and all prompts, cases and attachments. */
  fingerprint: string;
}

export async function loadSetting(options: EvalOptions): Promise<Setting> {
  const suite = await loadEval(options.config ?? DEFAULT_CONFIG, options);
  return { suite: { ...suite, repeats: options.repeats ?? suite.repeats }, settings: resolveSettings(options, suite) };
}

/** As on a server, the default provider grades rubrics unless the file names a model. */
function withRubricModel(suite: Suite, { GOLDTRACE_JUDGE_MODEL: model }: NodeJS.ProcessEnv): Suite {
  if (suite.rubric_model || !model) return suite;
  const judge = ModelSpec.parse({ id: `${model} (rubrics)`, provider: 'openai', role: 'judge', params: { model } });
  return { ...suite, rubric_model: judge.id, models: [...suite.models, judge] };
}

function refuseUnsendable(variants: Variant[], models: SuiteModel[]): void {
  for (const { name, messages } of variants) {
    for (const { id, provider } of models) {
      const [kind] = messages.flatMap(partsOf).find(([type]) => UNSENDABLE[provider]?.includes(type)) ?? [];
      if (kind)
        throw new AppError(
          'invalid_input',
          `The variant "${name}" has ${kind}, which the model "${id}" (${provider}) cannot be sent.`,
        );
    }
  }
}

function refuseUngradable(suite: Suite, { id, expect = {}, scorecard, checking, skipped }: SuiteCase): void {
  const refuse = (problem: string): never => {
    throw faultAt(placeOf(suite.path), `The case "${shownId(suite, id)}" ${problem}`);
  };
  if (expect.rubric && !suite.rubric_model)
    refuse('has a rubric, and no model grades rubrics. Set rubric_model in the config, or GOLDTRACE_JUDGE_MODEL.');
  const expects = Object.values(expect).some((value) => !Array.isArray(value) || value.length);
  if (!suite.scorecard.length && !scorecard?.length && !expects && !checking?.outputSchema && skipped === undefined)
    refuse('has no expect, and the config has no scorecard, so nothing would grade it.');
}

async function makePlan(
  { suite: written, settings }: Setting,
  options: EvalOptions,
  bridges: Bridges,
  secrets: ReturnType<typeof loadSecrets>,
): Promise<Plan> {
  const suite = withRubricModel(written, secrets.env);
  const { directory } = suite;
  checkFilters(options, suite);
  const { variants, models: candidates } = chooseGroups(suite, options);
  refuseUnsendable(variants, candidates);

  const conceal = concealerOf(suite, secrets);
  // The cache keeps answers word for word.
  const cache = settings.cache && !suite.privacy.no_look ? new AnswerCache(settings.cacheDir, conceal) : undefined;
  const ledger = new Ledger(cache, options.maxCostUsd);
  const calling: Calling = {
    directory,
    env: secrets.env,
    bridges,
    ledger,
    conceal,
    log() {},
  };
  const models = new Map<string, Model>();
  for (const spec of suite.models)
    if (spec.role !== 'candidate' || candidates.includes(spec)) models.set(spec.id, await Model.open(spec, calling));
  const modelOf = (id: string): Model => models.get(id) as Model;
  const grader = new Grader(suite, modelOf, calling);
  await grader.prepare(suite.scorecard);

  const renderer = new Renderer(directory);
  const judges = new Set(judgeCallsOf(suite, {}).map((id) => modelOf(id).spec));
  const warnings = new Set([...suite.warnings, ...secrets.warnings]);
  const set = await openCases(suite, bridges, warnings, secrets.env);
  const cases = await chooseCases(suite, set, options, async (testCase) => {
    refuseUngradable(suite, testCase);
    if (testCase.scorecard || testCase.expect) {
      await grader.prepare(criteriaOf(suite, testCase));
      for (const id of judgeCallsOf(suite, testCase)) judges.add(modelOf(id).spec);
    }
    return set.live
      ? ''
      : Object.values(testCase.files)
          .map((path) => renderer.hashOf(path))
          .join();
  });

  const media = variants.flatMap(({ messages }) => messages.flatMap(partsOf)).filter(([kind]) => kind !== 'text');
  const {
    path,
    directory: _folder,
    cases: _origin,
    snapshot,
    settings: _settings,
    warnings: _warnings,
    ...meaning
  } = written;
  const attachments = media.map(([, source]) => renderer.hashOf(realPath(directory, source)));
  return Object.assign(calling, {
    ...{ suite, settings, variants, judges, set, cases, renderer, grader, cache, warnings },
    models: candidates.map(({ id }) => modelOf(id)),
    fingerprint: sha256(stringifyJson([meaning, attachments, cases.digests.content])),
  });
}

/** Ends the processes of the user's code afterwards, and keeps secrets out of any error. */
export async function withPlan<Result>(
  setting: Setting,
  options: EvalOptions,
  use: (plan: Plan) => Promise<Result>,
): Promise<Result> {
  const secrets = loadSecrets(setting.suite.directory);
  const bridges = new Bridges(secrets.env, { isMuted: setting.suite.privacy.no_look });
  let plan: Plan | undefined;
  try {
    return await use((plan = await makePlan(setting, options, bridges, secrets)));
  } catch (error) {
    throw error instanceof AppError
      ? new AppError(error.code, concealerOf(setting.suite, secrets)(error.message))
      : error;
  } finally {
    // The results are in, or another error is on its way.
    await plan?.set.close?.().catch(() => {});
    bridges.close();
  }
}
