import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { AppError } from '../../lib/errors.ts';
import { isJsonObject, type Json, stringifyJson } from '../../lib/json.ts';
import { isRubricary, loadRubricary } from '../rubricary/load.ts';
import { caseMaker } from './case.ts';
import { crossCheck, keysIn } from './cross-checks.ts';
import { faultAt, parseAt, parseYamlFile, placeOf, readTextFile, refuseFaults } from './problems.ts';
import { EvalConfig, type Message, Messages } from './schema.ts';
import type { CaseOrigin, Suite } from './suite.ts';

type WhereOf = (path: PropertyKey[]) => string;

export interface LoadOptions {
  /** As if the config said so. */
  noLook?: boolean | undefined;
}

function readPrompt(prompt: string | Message[], directory: string, where: string): Message[] {
  if (typeof prompt !== 'string') return prompt;
  const file = resolve(directory, prompt);
  if (!existsSync(file))
    throw faultAt(
      where,
      `There is no file ${placeOf(file)}. Text here is a path; an inline prompt is a list of messages.`,
    );
  const { value, lineOf } = parseYamlFile(file);
  if (!Array.isArray(value))
    throw faultAt(placeOf(file), 'A prompt file is a YAML list of messages, each with a role and content.');
  return parseAt(Messages, value, (path) => placeOf(file, lineOf(path)));
}

function originOf({ cases }: EvalConfig, directory: string, whereOf: WhereOf): CaseOrigin {
  if ('file' in cases) return { file: resolve(directory, cases.file) };
  if ('folder' in cases) return { folder: resolve(directory, cases.folder) };
  if (!Array.isArray(cases)) return cases;
  const make = caseMaker({ directory, mayReachOutside: true });
  return { list: cases.map((fields, index) => make(fields, () => whereOf(['cases', index]))) };
}

/** Without comments too, which may speak of the cases. JSON is YAML. */
function withoutCases(config: Json): string {
  const cases = isJsonObject(config) && Array.isArray(config.cases) && { cases: { redacted: config.cases.length } };
  return `${stringifyJson({ ...(isJsonObject(config) && config), ...cases }, 2)}\n`;
}

/** Reads the config and its prompts. Cases that are kept elsewhere are read when they are needed. */
export async function loadEval(given: string, { noLook = false }: LoadOptions = {}): Promise<Suite> {
  const path = resolve(given);
  const directory = dirname(path);
  if (!existsSync(path)) {
    const advice = existsSync(resolve(directory, 'evals.yaml'))
      ? 'To use the evals.yaml beside it, give its name.'
      : '`goldtrace init` writes one to start from.';
    throw new AppError('not_found', `There is no config at ${path}. ${advice}`);
  }
  const text = readTextFile(path);
  const { value, lineOf } = parseYamlFile(path, text);
  const whereOf: WhereOf = (keys) => placeOf(path, lineOf(keys));

  if (isRubricary(path, value)) {
    const privacy = { no_look: noLook, keep_case_ids: false };
    return { ...loadRubricary(path, text, noLook), privacy, snapshot: noLook ? withoutCases(value) : text };
  }
  if (!isJsonObject(value))
    throw faultAt(placeOf(path), 'A config is a map with models, variants, cases and a scorecard.');
  refuseFaults(keysIn(value.models, ['models']), whereOf);
  const config = parseAt(EvalConfig, value, whereOf);
  refuseFaults(crossCheck(config), whereOf);

  const judges = Object.entries(config.judges).map(([name, judge]) => {
    const where = whereOf(['judges', name, 'rubric']);
    const rubric = readPrompt(judge.rubric, directory, where);
    if (rubric.some(({ content }) => Array.isArray(content) && content.some((part) => !('text' in part))))
      throw faultAt(where, 'A rubric can hold only text.');
    return [name, { ...judge, rubric }] as const;
  });
  const privacy = { ...config.privacy, no_look: config.privacy.no_look || noLook };
  return {
    ...{ ...config, format: 'evaling', path, directory, privacy, warnings: [] },
    variants: config.variants.map(({ name, prompt }, index) => ({
      name,
      messages: readPrompt(prompt, directory, whereOf(['variants', index, 'prompt'])),
    })),
    cases: originOf(config, directory, whereOf),
    judges: Object.fromEntries(judges),
    snapshot: privacy.no_look ? withoutCases(value) : text,
  };
}
