import type { SuiteCase, Variant } from '../../formats/evals/suite.ts';
import { renderTemplate, TemplateError } from '../../formats/python/template.ts';
import { AppError } from '../../lib/errors.ts';
import type { StoredMessage } from '../store/schemas.ts';
import { slotsOf } from './cell.ts';
import { type Estimate, Estimator } from './estimate.ts';
import { criteriaOf } from './grader.ts';
import { type EvalOptions, loadSetting, type Plan, withPlan } from './plan.ts';
import { shownId, WITHHELD } from './privacy.ts';
import { keyProblem } from './providers/endpoints.ts';
import { partsOf, RenderError } from './render.ts';

export interface Validation {
  /** To candidates, repeats included. For a source, those of the cases that were rendered. */
  requests: number;
  cells: { variant: string; model: string; case_id: string; error: string | null; skipped?: string }[];
  /** Only the first page of a source is rendered. */
  sampled: boolean;
  source_total: number | null;
  /** Of the whole run, as far as a source says how large that is. */
  estimate: Estimate;
  warnings: string[];
}

function tryRender({ renderer }: Plan, variant: Variant, testCase: SuiteCase): StoredMessage[] | RenderError {
  try {
    return renderer.render(variant, testCase);
  } catch (error) {
    if (error instanceof RenderError) return error;
    throw error;
  }
}

/** A warning and no error, since a rubric may take another path for a real output. */
function tryRubrics({ suite, warnings }: Plan, testCase: SuiteCase): void {
  const { expected, vars } = testCase;
  for (const { scorer } of criteriaOf(suite, testCase)) {
    if (scorer.type !== 'llm-judge') continue;
    try {
      for (const [, text] of suite.judges[scorer.judge]?.rubric.flatMap(partsOf) ?? [])
        renderTemplate(text, { output: 'An answer.', expected, vars });
    } catch (error) {
      if (!(error instanceof TemplateError)) throw error;
      const cause = suite.privacy.no_look ? '' : `: ${error.message}`;
      warnings.add(`The rubric of the judge "${scorer.judge}" cannot be filled for every case${cause}.`);
    }
  }
}

/** Loads and renders all that a run would, and calls no model. */
export async function validateEval(options: EvalOptions): Promise<Validation> {
  return withPlan(await loadSetting(options), options, async (plan) => {
    const { suite, set, cases, models, judges } = plan;
    const estimator = new Estimator(plan);
    const cells: Validation['cells'] = [];
    let seen = 0;
    for await (const testCase of cases.read()) {
      const { skipped } = testCase;
      tryRubrics(plan, testCase);
      for (const { variant, model } of slotsOf(plan, testCase)) {
        const rendered = skipped === undefined ? tryRender(plan, variant, testCase) : undefined;
        if (Array.isArray(rendered)) estimator.add(model.spec, testCase, rendered);
        const error =
          rendered instanceof RenderError ? (suite.privacy.no_look ? WITHHELD : plan.conceal(rendered.message)) : null;
        cells.push({
          variant: variant.name,
          model: model.spec.id,
          case_id: shownId(suite, testCase.id),
          error,
          skipped,
        });
      }
      if (++seen === set.live?.pageSize) break;
    }
    const keyProblems = [...models.map(({ spec }) => spec), ...judges].flatMap(
      (model) => keyProblem(model, plan.env) ?? [],
    );
    return {
      requests: cells.filter(({ skipped }) => skipped === undefined).length * suite.repeats,
      cells,
      sampled: Boolean(set.live),
      source_total: set.live ? cases.count : null,
      estimate: await estimator.total(suite.repeats * (seen && (cases.count ?? seen) / seen)),
      warnings: [...new Set([...plan.warnings, ...keyProblems])],
    };
  });
}

/** What one variant sends for one case. Of a source, only the first page is searched. */
export async function renderCell(
  options: Pick<EvalOptions, 'config'> & { variant: string; caseId: string },
): Promise<{ variant: string; case_id: string; messages: StoredMessage[] }> {
  const { config, variant, caseId } = options;
  const setting = await loadSetting({ config });
  if (setting.suite.privacy.no_look)
    throw new AppError('forbidden', 'This eval is no-look, so its prompts are not shown.');
  const filters = { variants: [variant], cases: 'source' in setting.suite.cases ? [] : [caseId] };
  return withPlan(setting, filters, async (plan) => {
    let seen = 0;
    for await (const testCase of plan.cases.read()) {
      if (testCase.id === caseId) {
        const messages = testCase.skipped ?? tryRender(plan, plan.variants[0] as Variant, testCase);
        if (Array.isArray(messages)) return { variant, case_id: caseId, messages };
        throw new AppError('invalid_input', messages instanceof RenderError ? messages.message : messages);
      }
      if (++seen === plan.set.live?.pageSize) break;
    }
    throw new AppError('not_found', `The first page of the source has no case "${caseId}".`);
  });
}
