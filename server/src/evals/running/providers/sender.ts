import { resolve } from 'node:path';
import { NotCompleted } from '../../../engine/types.ts';
import { faultAt } from '../../../formats/evals/problems.ts';
import type { ModelSpec } from '../../../formats/evals/schema.ts';
import type { Bridges } from '../../bridges/index.ts';
import { keyProblem, type Pricer, pricerOf, serverOf } from './endpoints.ts';
import { mockSender } from './mock.ts';
import type { Send } from './types.ts';

export interface Surroundings {
  directory: string;
  env: NodeJS.ProcessEnv;
  bridges: Bridges;
}

async function programSender(model: ModelSpec, { directory, env, bridges }: Surroundings): Promise<Send> {
  const { commandSender, functionSender } = await import('./program.ts');
  const send = model.file
    ? functionSender(
        await bridges.loadFunction('javascript', resolve(directory, model.file), model.function ?? 'default'),
      )
    : commandSender(model.command ?? '', { cwd: directory, env });
  let pricer: Promise<Pricer> | undefined;
  return async (request, signal, transcript) => {
    const answer = await send(request, signal, transcript);
    const { cost_usd, input_tokens: inputTokens, output_tokens: outputTokens } = answer;
    if (cost_usd !== null || inputTokens === null) return answer;
    const priceOf = await (pricer ??= pricerOf(model, env));
    return { ...answer, cost_usd: priceOf({ model: request.model, inputTokens, outputTokens }) };
  };
}

/** Calls nothing yet. */
export async function senderFor(model: ModelSpec, surroundings: Surroundings): Promise<Send> {
  if (model.provider === 'mock') return mockSender();
  const server = serverOf(model, surroundings.env);
  if (!server) return programSender(model, surroundings);
  if (!/^https?:/.test(server.baseUrl) || !URL.canParse(server.baseUrl))
    throw faultAt('OPENAI_BASE_URL', 'It must be a URL that starts with http:// or https://.');
  const problem = keyProblem(model, surroundings.env);
  if (problem) return () => Promise.reject(new NotCompleted('not_configured', problem));
  const { httpSender } = await import('./http.ts');
  return httpSender(model.provider === 'anthropic', server, await pricerOf(model, surroundings.env));
}
