import { diagnose, type Facts } from '../../evals/diagnosis.ts';
import { oneLine, paint } from '../../evals/reports/layout.ts';
import { noticeLines, paragraphs } from '../../evals/reports/terminal.ts';
import type { Globals } from './commands.ts';
import { outputFor } from './output.ts';

export interface DoctorFlags extends Globals {
  checkProviders?: boolean;
}

function valueText(value: NonNullable<Facts[string]>): string {
  if (Array.isArray(value)) return value.join(', ') || 'none';
  return typeof value === 'object' && 'value' in value && 'from' in value
    ? `${String(value.value)} (from ${String(value.from)})`
    : String(value);
}

/** Not wrapped, so that a path can be copied whole. */
const factLines = (facts: Facts): string =>
  Object.entries(facts)
    .flatMap(([name, value]) => (value == null ? [] : `  ${name.padEnd(14)} ${oneLine(valueText(value))}`))
    .join('\n');

export async function doctor(flags: DoctorFlags): Promise<void> {
  const { sections, problems } = await diagnose(flags);
  const { result, screen } = outputFor(flags);
  result({ ...sections, problems }, () =>
    paragraphs(
      ...Object.entries(sections).map(([name, section]) => {
        const lines = paragraphs(...[section].flat().map((facts) => factLines({ ...facts, error: null })));
        return lines && `${paint(screen, 'bold', name)}\n${lines}`;
      }),
      problems.length ? noticeLines(screen, problems) : paint(screen, 'green', 'No problem was found.'),
    ),
  );
  if (problems.length) process.exitCode = 1;
}
