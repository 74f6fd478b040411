// Rules wrote these outputs and their labels. No person gave one, and the labellers' names say so.
import { TICKETS } from './tickets.ts';

const FLAWS = [
  { claim: 'Has written 3 times in 48 hours.', comment: 'the ticket gives no such figures.' },
  { claim: 'Was promised a full refund.', comment: 'nobody promised a refund.' },
  { claim: 'Threatens to leave a bad review.', comment: 'the customer threatens no review.' },
  { claim: 'Has waited 17 days.', comment: 'the ticket gives no such figure.' },
  { claim: 'This is due to our outage.', comment: 'the ticket names no outage.' },
  { claim: 'Was promised a call back.', comment: 'nobody promised a call.' },
  { claim: 'Has waited 11 days.', comment: 'the ticket gives no such figure.' },
  { claim: 'Is a regular customer.', comment: 'the ticket does not say so.', isMild: true },
];

interface ScriptedLabel {
  input: string;
  output: string;
  label: 'pass' | 'fail';
  labeller: string;
  comment?: string;
}

/** Each ticket's true summary, and the same with one made-up claim. A second labeller sees every third ticket. */
export const SCRIPTED_LABELS = TICKETS.flatMap(({ text: input, summary }, position): ScriptedLabel[] => {
  const { claim, comment, isMild } = FLAWS[position % FLAWS.length] ?? {};
  const [good, bad] = [
    { input, output: summary },
    { input, output: `${summary} ${claim}` },
  ];
  const first: ScriptedLabel[] = [
    { ...good, labeller: 'Scripted labeller A', label: 'pass' },
    { ...bad, labeller: 'Scripted labeller A', label: 'fail', comment: `Scripted: ${comment}` },
  ];
  if (position % 3) return first;
  return [
    ...first,
    { ...good, labeller: 'Scripted labeller B', label: 'pass' },
    { ...bad, labeller: 'Scripted labeller B', label: isMild ? 'pass' : 'fail' },
  ];
});
