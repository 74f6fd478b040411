import type { ReleaseCheck } from '../../releases/schemas.ts';
import { printable } from './document.ts';
import { escapeMarkup, percent } from '../../lib/text.ts';

export interface TestCase {
  /** Its class, where that is not the suite. */
  group?: string;
  name: string;
  outcome?: 'failure' | 'error' | 'skipped';
  message: string;
  seconds?: number;
}

const OUTCOMES = { pass: undefined, block: 'failure', incomplete: 'error' } as const;

const escapeXml = (text: string): string => escapeMarkup(printable(text.toWellFormed()));

export function suiteXml(dataset: string, cases: TestCase[], output = ''): string {
  const count = (wanted: TestCase['outcome']): number => cases.filter(({ outcome }) => outcome === wanted).length;
  const suite = escapeXml(`goldtrace.${dataset}`);
  const totals = `tests="${cases.length}" failures="${count('failure')}" errors="${count('error')}"`;
  const testCase = ({ group, name, outcome, message, seconds }: TestCase): string => {
    const result = outcome ? `<${outcome} message="${escapeXml(message)}">${escapeXml(message)}</${outcome}>` : '';
    const time = seconds === undefined ? '' : ` time="${seconds.toFixed(3)}"`;
    return `    <testcase classname="${group ? escapeXml(group) : suite}" name="${escapeXml(name)}"${time}>${result}</testcase>`;
  };
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites ${totals}>`,
    `  <testsuite name="${suite}" ${totals} skipped="${count('skipped')}">`,
    ...cases.map(testCase),
    `    <system-out>${output.split('\n').map(escapeXml).join('\n')}</system-out>`,
    '  </testsuite>',
    '</testsuites>\n',
  ].join('\n');
}

/** For a check that gave no verdict. */
export function unfinishedJunit(dataset: string, message: string): string {
  return suiteXml(dataset, [{ name: 'verdict', outcome: 'error', message }]);
}

/** It is green exactly when the verdict is `pass`. A case that merely fell is noise until the gate says otherwise. */
export function releaseCheckJunit(check: ReleaseCheck, summary: string, output: string): string {
  const { verdict, findings, breaches } = check;
  const unlessOverridden = (outcome: TestCase['outcome']) => (verdict === 'pass' ? 'skipped' : outcome);
  const broken = (findings?.dev.moved ?? []).filter((one) => one.broken);
  const cases: TestCase[] = [
    { name: 'verdict', outcome: OUTCOMES[verdict ?? 'incomplete'], message: summary },
    ...breaches.map(({ limit, value, message }) => ({
      name: `limit ${limit}`,
      outcome: unlessOverridden(value === null ? 'error' : 'failure'),
      message,
    })),
    ...broken.map(({ caseId, baselinePassRate, candidatePassRate }) => ({
      name: `case ${caseId}`,
      outcome: unlessOverridden('failure'),
      message: `It broke, from ${percent(baselinePassRate)} to ${percent(candidatePassRate)}.`,
    })),
  ];
  return suiteXml(check.dataset, cases, output);
}
