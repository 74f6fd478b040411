import { percent, plural } from '../../lib/text.ts';
import type { Findings, ReleaseCheck } from '../../releases/schemas.ts';
import { describeTarget } from '../../runs/describe-target.ts';
import { asPlainText, type Document, printable, type Table } from './document.ts';
import {
  describeAnswers,
  describeChange,
  drawFacts,
  gapFact,
  judgeFacts,
  listFact,
  movedTable,
  points,
  uncomparedTable,
  unfilledFact,
} from './phrases.ts';

export type CheckReport = ReleaseCheck & { wasStored?: boolean };

const SHORT_FORM = ['Held-out', 'Dev', 'Broken', 'Power', 'Draws', 'Missing', 'Example'];
const SPLITS = [
  ['heldOut', 'held-out'],
  ['dev', 'dev'],
] as const;

function describePower({ heldOut: { totals } }: Findings, { rule }: ReleaseCheck): string {
  if (rule === 'threshold') return 'not known under the threshold rule, which often blocks unchanged candidates';
  if (!totals) return 'not shown for under 10 held-out cases, which can show little but a broken case';
  return totals.detectableDrop === null
    ? 'this set could not show an even drop of any size; add held-out cases that the baseline passes'
    : `this set would catch an even drop of ${(totals.detectableDrop * 100).toFixed(1)} points about 4 times in 5`;
}

function findingFacts(findings: Findings, check: ReleaseCheck): Document['facts'] {
  const { heldOut, dev, measures } = findings;
  const hidden = measures ? ': too few to show totals' : '';
  const uncompared = [
    heldOut.notCompared > 0 && plural(heldOut.notCompared, 'held-out case'),
    dev.notCompared.length > 0 && 'the dev cases below',
  ].filter(Boolean);
  return [
    ['Held-out', plural(heldOut.cases, 'case') + (heldOut.totals ? `: ${describeChange(heldOut.totals)}` : hidden)],
    ['Dev', plural(dev.cases, 'case') + (dev.totals ? `: ${describeChange(dev.totals)}` : '')],
    listFact('Broken', dev.brokenCaseIds),
    measures && ['Power', describePower(findings, check)],
    uncompared.length > 0 && [
      'Left out',
      `${uncompared.join(' and ')} could not be compared; record the baseline again`,
    ],
    listFact('In prompt', dev.caseIdsInPrompt),
    gapFact(findings.devVersusHeldOut, 'dev', 'held-out'),
    gapFact(findings.oldVersusNew, 'old cases', 'new ones'),
    measures && ['Baseline', describeAnswers(measures.baseline)],
    measures && ['Candidate', describeAnswers(measures.candidate)],
  ];
}

function findingTables(findings: Findings): Table[] {
  const failures = SPLITS.flatMap(([key, split]) =>
    findings[key].failuresByCheck
      .filter(({ baselineRate, candidateRate }) => baselineRate || candidateRate)
      .map((one) => [one.name, split, `${one.cases}`, percent(one.baselineRate), percent(one.candidateRate)]),
  );
  const tags = SPLITS.flatMap(([key, split]) =>
    findings[key].byTag
      .filter(({ change }) => change)
      .map((one) => [one.tag, split, `${one.cases}`, points(one.change)]),
  );
  return [
    { title: 'Failures by kind of check', head: ['Check', 'Split', 'Cases', 'Baseline', 'Candidate'], rows: failures },
    { title: 'Tags that moved', head: ['Tag', 'Split', 'Cases', 'Points'], rows: tags },
    movedTable('Dev cases that moved', findings.dev.moved, findings.dev.movedCount),
    uncomparedTable(findings.dev.notCompared, findings.dev.notComparedCount),
  ];
}

export function releaseCheckDocument(check: CheckReport, link?: string): Document {
  const { candidate, baseline, findings, wear, mode, notCompletedExample: example } = check;
  const against = `${describeTarget(baseline)}${mode === 'stored' ? ' as recorded' : ''}`;
  const stored = `this comparison was decided at ${check.finishedAt}, so its verdict stands and nothing was run`;
  return {
    summary: check.summary ?? `Incomplete. The check is ${check.status}. Ask again, and it goes on from its draws.`,
    facts: [
      check.wasStored && ['Stored', stored],
      ['Compared', `${describeTarget(candidate)} against ${against}`],
      ['Dataset', `${check.dataset} at revision ${check.datasetRevision}`],
      ...(findings ? findingFacts(findings, check) : []),
      ...judgeFacts(check.judges),
      unfilledFact(check.missingVariables),
      ...drawFacts(check),
      example && ['Seen on', describeTarget(check[example.side])],
      wear.heldOutCases > 0 && ['Looks', `${plural(wear.looks, 'verdict')} since the held-out split was refreshed`],
      wear.advice !== null && ['Advice', wear.advice],
      check.canUnseal && ['Advice', 'An admin can unseal the held-out cases that blocked, which moves them to dev.'],
    ],
    tables: findings ? findingTables(findings) : [],
    link,
  };
}

/** The short form, without tables, under a line that says what was compared. */
export function describeReleaseCheck(check: ReleaseCheck): string {
  const { summary, facts } = releaseCheckDocument(check);
  const kept = facts.filter((fact) => fact && SHORT_FORM.includes(fact[0]));
  const heading = `${describeTarget(check.candidate)} against ${describeTarget(check.baseline)}, on ${check.dataset}`;
  return `${printable(heading)}\n${asPlainText({ summary, facts: kept, tables: [] })}`;
}
