import { isJev } from '../../engine/providers/types.ts';
import { AppError } from '../../lib/errors.ts';
import type { JsonObject } from '../../lib/json.ts';
import type { SuiteModel } from '../evals/suite.ts';

const SEED = 1;
const OPENROUTER = { base_url: 'https://openrouter.ai/api/v1', api_key_env: 'OPENROUTER_API_KEY' };
const TYPESAFE = { base_url: 'https://api.typesafe.ai/v1', api_key_env: 'TYPESAFE_API_KEY' };

/** A file's own `model` and `temperature` are only notes. */
export function answeringModel({ GOLDTRACE_MODEL: id }: NodeJS.ProcessEnv): SuiteModel {
  if (!id)
    throw new AppError(
      'invalid_input',
      "Set GOLDTRACE_MODEL to the model that should answer. In Rubricary's files, `model` is only a note.",
    );
  const params = { reasoning_effort: 'low', seed: SEED };
  return { id, provider: 'openai', role: 'candidate', params, optionalParams: Object.keys(params) };
}

/** The model that grades sentences, and its scorer less the criterion. */
export function judgeNamed(name: string, env: NodeJS.ProcessEnv): { model: SuiteModel; scorer: JsonObject } {
  // It may be the answering model too, with other params.
  const id = `${name} (judge)`;
  const host = name.includes('/') ? OPENROUTER : TYPESAFE;
  const server = isJev(name) && env[host.api_key_env] ? { provider: 'openai-compatible' as const, ...host } : {};
  return {
    model: { id, provider: 'openai', role: 'judge', params: { model: name }, ...server },
    scorer: { type: isJev(name) ? 'probability' : 'pass-fail', model: id },
  };
}
