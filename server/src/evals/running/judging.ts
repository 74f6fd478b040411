import type { Judge, Judgement } from '../../engine/judge.ts';
import type { Provider } from '../../engine/provider.ts';
import { type Attempt, NotCompleted } from '../../engine/types.ts';
import { sumKnown } from '../../lib/collections.ts';
import { AppError } from '../../lib/errors.ts';
import { type Message, textOf } from '../../lib/messages.ts';
import { type Calling, millisecondsSince, type Model, type Reply } from './model.ts';
import { keyProblem, nameOf, pricerOf, serverOf } from './providers/endpoints.ts';

/** A suite's model in the form that the engine's judges call. */
export function asProvider(
  model: Model,
  { conceal }: Calling,
  onReply: (attempt: Attempt, reply: Reply) => void,
): Provider {
  // A judge asks the same again when it cannot read a reply, and must not be served that reply from the cache.
  const answers = new WeakMap<Message[], number>();
  return async ({ model: _id, messages: given, ...params }, attempt) => {
    const conversation = given as Message[];
    const messages = conversation.map((one) => ({
      role: one.role,
      parts: [{ type: 'text' as const, text: conceal(textOf(one)) }],
    }));
    if (model.spec.provider === 'anthropic') delete params.response_format;
    const draw = answers.get(conversation) ?? 0;
    const reply = await model.ask({ messages, signal: attempt.signal, draw, params, forJudge: true });
    const { text, latencyMs } = reply;
    onReply(attempt, reply);
    answers.set(conversation, draw + 1);
    return { output: conceal(text), model: nameOf(model.spec), latencyMs: latencyMs ?? 0 };
  };
}

export function asProbabilityJudge(model: Model, { env, ledger, log, conceal }: Calling): Judge {
  const { spec } = model;
  const server = serverOf(spec, env);
  if (!server || spec.provider === 'anthropic')
    throw new AppError(
      'invalid_input',
      `A probability judge needs the provider openai or openai-compatible, and "${spec.id}" has ${spec.provider}.`,
    );

  return async (asked, attempt) => {
    const question = { ...asked, output: conceal(asked.output) };
    const { text } = await ledger.obtain(
      () => model.keyOf({ question }),
      true,
      async () => {
        const problem = keyProblem(spec, env);
        if (problem) throw new NotCompleted('not_configured', problem);
        const { probabilityJudge } = await import('../../engine/probability-judge.ts');
        const own = { ...attempt, calls: [] as typeof attempt.calls };
        const start = performance.now();
        const judgement = await probabilityJudge(server, model.admit, { model: nameOf(spec) })(question, own);
        log({
          elapsed_ms: millisecondsSince(start),
          model: spec.id,
          provider: spec.provider,
          request: question,
          response: judgement,
        });
        const [inputTokens = null, outputTokens = null, listedUsd = null] = (
          ['inputTokens', 'outputTokens', 'costUsd'] as const
        ).map((figure) => sumKnown(own.calls.map((call) => call[figure])));
        const cost_usd = (await pricerOf(spec, env))({
          model: nameOf(spec),
          inputTokens,
          outputTokens,
          costUsd: listedUsd,
        });
        return { text: JSON.stringify(judgement), input_tokens: inputTokens, output_tokens: outputTokens, cost_usd };
      },
    );
    return JSON.parse(text) as Judgement;
  };
}
