import { GEN_AI_OPERATION_NAME_VALUE_CHAT } from '@opentelemetry/semantic-conventions/incubating';
import type { Endpoint } from '../endpoint.ts';
import { ChunkCollector, isUsageChunk } from './collector.ts';
import { describeReply } from './reply.ts';
import { askForUsage, describeRequest } from './request.ts';

export const chatCompletions: Endpoint = {
  operation: GEN_AI_OPERATION_NAME_VALUE_CHAT,
  helpers: ['parse', 'stream', 'runTools'],
  watchResults: (runner, onResult) => runner.on?.('chatCompletion', onResult),
  describeRequest,
  describeReply,
  collect: () => new ChunkCollector(),
  usageChunk: { askFor: askForUsage, matches: isUsageChunk },
};
