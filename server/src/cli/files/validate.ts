import { usd } from '../../client/reports/phrases.ts';
import { paint, wrap } from '../../evals/reports/layout.ts';
import { groupName } from '../../evals/reports/phrases.ts';
import { validateEval, type Validation } from '../../evals/running/validate.ts';
import { plural } from '../../lib/text.ts';
import { type EvalFlags, evalOptionsOf } from './eval-flags.ts';
import { outputFor } from './output.ts';

const SHOWN_PROBLEMS = 20;

function forecast({ requests, sampled, source_total, estimate }: Validation): string[] {
  const { judge_calls, cost_usd, unpriced_models } = estimate;
  const size = source_total === null ? 'an unknown number of cases' : plural(source_total, 'case');
  return [
    sampled && `Only the first page of the source was rendered. It has ${size}.`,
    `${plural(requests, 'request')}${sampled ? ' for that page' : ''}. No model was called.`,
    judge_calls > 0 && `Judges would be asked ${plural(judge_calls, 'time')}.`,
    cost_usd !== null &&
      `Estimated cost${sampled && source_total === null ? ' of that page' : ''}: ${usd(cost_usd)}, with nothing cached.`,
    unpriced_models.length > 0 &&
      `No price is known for ${unpriced_models.join(', ')}. Set params.pricing to include it.`,
  ].filter((line) => typeof line === 'string');
}

export async function validate(config: string | undefined, flags: EvalFlags): Promise<void> {
  const output = outputFor(flags);
  const { screen } = output;
  const validation = await validateEval(evalOptionsOf(config, flags));
  const broken = validation.cells.filter(({ error }) => error !== null);
  const problems = [...broken, ...validation.cells.filter(({ skipped }) => skipped !== undefined)];
  if (broken.length) process.exitCode = 2;
  if (!flags.json) for (const warning of validation.warnings) output.warn(warning);

  output.result(validation, () => {
    const lines = problems.slice(0, SHOWN_PROBLEMS).map((cell) => {
      const label = cell.error === null ? paint(screen, 'yellow', 'SKIPPED') : paint(screen, 'red', 'ERROR');
      return wrap(screen, `${groupName(cell)} × ${cell.case_id}: ${cell.error ?? cell.skipped}`, `${label} `, '  ');
    });
    if (problems.length > lines.length) lines.push(`… and ${problems.length - lines.length} more.`);
    if (broken.length) lines.push(`${plural(broken.length, 'cell')} of ${validation.cells.length} cannot be rendered.`);
    else if (flags.quiet) return '';
    else lines.push(...forecast(validation).map((line) => wrap(screen, line)));
    return lines.join('\n');
  });
}
