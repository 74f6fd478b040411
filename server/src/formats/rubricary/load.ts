import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { isJsonObject, type Json, type JsonObject } from '../../lib/json.ts';
import { caseMaker } from '../evals/case.ts';
import { faultAt, parseAt, placeOf, readTextFile } from '../evals/problems.ts';
import type { Criterion } from '../evals/schema.ts';
import { loadSecrets } from '../evals/secrets.ts';
import type { Suite } from '../evals/suite.ts';
import { readPythonYaml } from '../python/yaml.ts';
import { BadCriterion, scorerFor } from './checks.ts';
import { answeringModel, judgeNamed } from './models.ts';
import { asTemplate, caseFiller, withoutFrontMatter } from './prompt.ts';
import { asTyped, type Case, EvalsFile, unknownKeys } from './schema.ts';

const PROMPT_FILE = 'prompt.md';
const MAX_WARNINGS = 10;

export function isRubricary(path: string, value: Json): boolean {
  if (isJsonObject(value) && ['models', 'variants', 'scorecard'].some((key) => key in value)) return false;
  return /^evals\.ya?ml$/.test(basename(path)) || existsSync(join(dirname(path), PROMPT_FILE));
}

function readPrompt(directory: string): string {
  const file = join(directory, PROMPT_FILE);
  const prompt = withoutFrontMatter(readTextFile(file));
  if (prompt === undefined) throw faultAt(placeOf(file, 1), 'The front matter has no closing line of ---.');
  if (!prompt) throw faultAt(placeOf(file), 'The prompt is empty.');
  return prompt;
}

function scorecardOf(fields: Case, judge: JsonObject, whereOf: (key: string) => string): Criterion[] {
  const key = fields.criteria === undefined ? 'criterion' : 'criteria';
  try {
    if (fields.criterion !== undefined && key === 'criteria') throw new BadCriterion('cannot stand beside criterion.');
    const written = [fields[key] ?? []].flat();
    if (!written.length) throw new BadCriterion('is required.');
    return written.map((criterion, index) => ({
      criterion: written.length > 1 ? `${fields.type} ${index + 1}` : fields.type,
      weight: 1,
      scorer: scorerFor(fields.type, criterion, judge),
    }));
  } catch (error) {
    throw error instanceof BadCriterion ? faultAt(whereOf(key), `${key} ${error.message}`) : error;
  }
}

/** Reads an `evals.yaml`, whose text is known to be YAML, and the prompt beside it. */
export function loadRubricary(path: string, text: string, noLook = false): Omit<Suite, 'privacy' | 'snapshot'> {
  const directory = dirname(path);
  const { value, lineOf } = readPythonYaml(text, asTyped);
  if (value === null) throw faultAt(placeOf(path), 'The file is empty. It needs a list of cases.');
  // The list of cases may be the whole file.
  const isList = Array.isArray(value);
  const whole = isList ? { cases: value } : value;
  const whereOf = (keys: PropertyKey[]): string => placeOf(path, lineOf(keys.slice(Number(isList))));
  const { variables, cases, repeats, thresholds } = parseAt(EvalsFile, whole, whereOf);
  const prompt = readPrompt(directory);
  const fill = caseFiller(prompt, variables);
  const warnings = unknownKeys(whole)
    .slice(0, MAX_WARNINGS)
    // After a comma that lacks quotes, a key is part of a case's text.
    .map(({ path: keys, message }) => `${whereOf(keys)}: ${noLook ? 'An unknown key is ignored.' : message}`);

  const { env } = loadSecrets(directory);
  const model = answeringModel(env);
  const judge = judgeNamed(env.GOLDTRACE_JUDGE_MODEL || model.id, env);
  const isJudged = cases.some(({ type }) => type === 'judge');
  if (isJudged && !env.GOLDTRACE_JUDGE_MODEL)
    warnings.push(
      `${model.id} judges its own answers, which flatters them. Set GOLDTRACE_JUDGE_MODEL to another model.`,
    );

  const make = caseMaker({ directory });
  const list = cases.map((fields, index) => ({
    ...make({ id: fields.id, input: fields.input, weight: fields.weight }, () => whereOf(['cases', index])),
    ...fill(fields.input, fields.variables),
    scorecard: scorecardOf(fields, judge.scorer, (key) => whereOf(['cases', index, key])),
  }));
  return {
    ...{ format: 'rubricary', path, directory, repeats, thresholds, warnings },
    models: isJudged ? [model, judge.model] : [model],
    // A run sends each case's own messages. These are for a server that the prompt is pushed to.
    variants: [{ name: 'prompt', messages: [{ role: 'system', content: asTemplate(prompt) }] }],
    cases: { list },
    ...{ scorecard: [], judges: {}, settings: {} },
  };
}
