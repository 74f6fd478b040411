import { setImmediate as nextTurn } from 'node:timers/promises';
import { Outage } from '../../../engine/calling.ts';
import { NotCompleted } from '../../../engine/types.ts';
import { pythonStr } from '../../../formats/python/values.ts';
import type { StoredMessage } from '../../store/schemas.ts';
import { type Send, textOf } from './types.ts';

export const roughTokens = (text: string): number => Math.floor([...text].length / 4);

function echo(messages: StoredMessage[]): string {
  const pieces = messages
    .findLast(({ role }) => role === 'user')
    ?.parts.map((part) => (part.type === 'text' ? part.text : `[${part.type}:${part.sha256.slice(0, 8)}]`));
  return pieces?.filter(Boolean).join(' ') ?? 'mock response';
}

export function mockSender(): Send {
  let calls = 0;
  return async ({ params, messages }, _signal, transcript) => {
    // Without it, a long run would never notice Ctrl-C.
    await nextTurn();
    transcript.request = { messages };
    if (params.error === 'fatal') throw new NotCompleted('provider_refused', 'mock fatal error');
    if (++calls <= Number(params.fail_times ?? 0)) throw new Outage(`mock transient failure #${calls}`);
    const text = params.response === undefined ? echo(messages) : pythonStr(params.response);
    transcript.response = { text };
    return {
      text,
      input_tokens: roughTokens(messages.map(textOf).join('')),
      output_tokens: roughTokens(text),
      cost_usd: Number(params.cost) || 0,
    };
  };
}
