import { diffArrays, diffLines, diffWordsWithSpace } from 'diff';
import type { PromptMessage } from '../engine/schemas.ts';
import { canonicalJson, type Json } from '../lib/json.ts';
import type { MessageDiff, PromptDiff, PromptVersion } from './schemas.ts';

/** A diff costs the square of its edits. Texts that differ by more are compared by line, or else shown whole. */
const EFFORT = { maxEditLength: 600 };

function diffText(from: string, to: string): MessageDiff['parts'] {
  const changes = diffWordsWithSpace(from, to, EFFORT) ?? diffLines(from, to, EFFORT);
  return (
    changes?.map(({ added, removed, value }) => ({
      change: added ? 'added' : removed ? 'removed' : 'same',
      text: value,
    })) ?? [
      { change: 'removed', text: from },
      { change: 'added', text: to },
    ]
  );
}

const whole = (messages: PromptMessage[], change: 'same' | 'added' | 'removed'): MessageDiff[] =>
  messages.map(({ role, content }) => ({ role, change, parts: [{ change, text: content }] }));

/** Between two messages that stayed, one that went and one of its role that came are taken as an edit. */
function pairByRole(gone: PromptMessage[], come: PromptMessage[]): MessageDiff[] {
  const [from, to] = [[...gone], [...come]];
  return diffArrays(gone, come, { comparator: (a, b) => a.role === b.role }).flatMap(({ added, removed, count }) => {
    if (added) return whole(to.splice(0, count), 'added');
    if (removed) return whole(from.splice(0, count), 'removed');
    return to
      .splice(0, count)
      .map(({ role, content }) => ({ role, change: 'changed', parts: diffText(from.shift()?.content ?? '', content) }));
  });
}

function diffMessages(from: PromptMessage[], to: PromptMessage[]): MessageDiff[] {
  const changes = diffArrays(from, to, { comparator: (a, b) => a.role === b.role && a.content === b.content });
  return changes.flatMap(({ added, removed, value }, position) => {
    const [before, after] = [changes[position - 1], changes[position + 1]];
    if (added) return pairByRole(before?.removed ? before.value : [], value);
    if (removed) return after?.added ? [] : whole(value, 'removed');
    return whole(value, 'same');
  });
}

const settingsOf = ({ model, provider, params }: PromptVersion): Map<string, Json | undefined> =>
  new Map([
    ['model', model],
    ['provider', provider ?? undefined],
    ...Object.entries(params).map(([name, value]) => [`params.${name}`, value] as const),
  ]);

export function diffPrompts(from: PromptVersion, to: PromptVersion): PromptDiff {
  const [before, after] = [settingsOf(from), settingsOf(to)];
  const settings = [...new Set([...before.keys(), ...after.keys()])]
    .map((name) => ({ name, from: before.get(name), to: after.get(name) }))
    .filter((setting) => canonicalJson({ value: setting.from }) !== canonicalJson({ value: setting.to }));
  return { from: from.version, to: to.version, messages: diffMessages(from.messages, to.messages), settings };
}
