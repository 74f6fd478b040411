import { GEN_AI_OPERATION_NAME_VALUE_CHAT } from '@opentelemetry/semantic-conventions/incubating';
import type { Endpoint } from '../endpoint.ts';
import { EventCollector } from './collector.ts';
import { describeReply } from './reply.ts';
import { describeRequest } from './request.ts';

export const responses: Endpoint = {
  operation: GEN_AI_OPERATION_NAME_VALUE_CHAT,
  helpers: ['parse', 'stream'],
  // The helper's parsed response is in no event.
  watchResults(runner, onResult) {
    const finalResponse = runner.finalResponse?.bind(runner);
    if (!finalResponse) return;
    runner.finalResponse = async () => {
      const response = await finalResponse();
      onResult(response);
      return response;
    };
  },
  describeRequest,
  describeReply,
  collect: () => new EventCollector(),
};
