import { modelOf } from '../../engine/scorers/schemas.ts';
import { isJsonObject, type Json } from '../../lib/json.ts';
import { type Fault, suggestion } from './problems.ts';
import { type EvalConfig, type ModelSpec, Pricing } from './schema.ts';

const KEY_NAME = /^(?:x[-_])?(?:\w+_)?api[-_]?key$|^authorization$/i;
const KEY_SHAPE = /(?<![\w-])(?:sk-|gsk_|xai-|AIza)(?=[\w-]*\d)[\w-]{24,}/;
const NO_KEYS =
  'holds an API key, and a config gets committed and stored with each run. ' +
  'Put the key in the environment or in .evaling.secrets.yaml, and name it with api_key_env.';

/** For what describes models. A case may well hold a made-up key. */
export function keysIn(value: Json | undefined, path: PropertyKey[]): Fault[] {
  if (typeof value === 'string')
    return KEY_NAME.test(String(path.at(-1))) || KEY_SHAPE.test(value) ? [{ path, message: NO_KEYS }] : [];
  if (Array.isArray(value)) return value.flatMap((item, index) => keysIn(item, [...path, index]));
  return isJsonObject(value) ? Object.entries(value).flatMap(([key, item]) => keysIn(item, [...path, key])) : [];
}

function repeated(list: string, key: string, names: string[]): Fault[] {
  return names.flatMap((name, index) =>
    names.indexOf(name) < index ? [{ path: [list, index, key], message: `is "${name}" for the second time.` }] : [],
  );
}

function* modelFaults(model: ModelSpec): Generator<[path: string[], message: string]> {
  const { provider, params } = model;
  const needed = { 'openai-compatible': 'base_url', command: 'command', function: 'file' } as const;
  for (const [owner, key] of Object.entries(needed))
    if (provider === owner && !model[key]) yield [[key], `is required for the provider ${provider}.`];
  for (const [key, owner] of [
    ['command', 'command'],
    ['file', 'function'],
    ['function', 'function'],
  ] as const)
    if (model[key] && provider !== owner) yield [[key], `is only for the provider ${owner}.`];
  if (params.pricing != null && !Pricing.safeParse(params.pricing).success)
    yield [['params', 'pricing'], 'needs both input and output, in US dollars for a million tokens.'];
}

function* judgeFaults({ models, judges, scorecard, rubric_model }: EvalConfig): Generator<Fault> {
  const ids = models.map(({ id }) => id);
  const uses = [
    ...Object.entries(judges).map(([name, { model }]) => ({ path: ['judges', name, 'model'], used: model })),
    ...scorecard.map(({ scorer }, index) => ({ path: ['scorecard', index, 'scorer', 'model'], used: modelOf(scorer) })),
    { path: ['rubric_model'], used: rubric_model },
  ];
  for (const { path, used } of uses) {
    if (used === undefined) continue;
    const model = models.find(({ id }) => id === used);
    if (!model) yield { path, message: `names no model. ${suggestion(used, ids)}` };
    else if (model.role === 'candidate')
      yield { path, message: `names a candidate. Give "${model.id}" the role judge, or both to evaluate it as well.` };
  }
  for (const [index, { id, role }] of models.entries())
    if (role !== 'candidate' && !uses.some(({ used }) => used === id))
      yield { path: ['models', index, 'role'], message: `is ${role}, but no judge uses "${id}".` };
  if (models.every(({ role }) => role === 'judge'))
    yield { path: ['models'], message: 'has only judges. One must have the role candidate or both.' };
  for (const [index, { scorer }] of scorecard.entries()) {
    if (scorer.type === 'llm-judge' && !Object.hasOwn(judges, scorer.judge))
      yield {
        path: ['scorecard', index, 'scorer', 'judge'],
        message: `names no judge. ${suggestion(scorer.judge, Object.keys(judges))}`,
      };
  }
}

/** What no single field shows. */
export function crossCheck(config: EvalConfig): Fault[] {
  const { models, variants, scorecard } = config;
  return [
    ...repeated(
      'models',
      'id',
      models.map(({ id }) => id),
    ),
    ...repeated(
      'variants',
      'name',
      variants.map(({ name }) => name),
    ),
    ...repeated(
      'scorecard',
      'criterion',
      scorecard.map(({ criterion }) => criterion),
    ),
    ...models.flatMap((model, index) =>
      [...modelFaults(model)].map(([path, message]) => ({ path: ['models', index, ...path], message })),
    ),
    ...judgeFaults(config),
  ];
}
