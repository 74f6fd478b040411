import { openai } from '@ai-sdk/openai';
import { OpenTelemetry } from '@ai-sdk/otel';
import { NodeSDK } from '@opentelemetry/sdk-node';
import { generateText, isStepCount, registerTelemetry, tool } from 'ai';
import { z } from 'zod';

const sdk = new NodeSDK();
sdk.start();
registerTelemetry(new OpenTelemetry({ usage: true, runtimeContext: true }));

const findOrder = tool({
  inputSchema: z.object({ order: z.string() }),
  execute: ({ order }) => ({ order, status: 'shipped' }),
});
const { text } = await generateText({
  model: openai.chat('gpt-4o-mini'),
  instructions: 'Answer in one sentence.',
  prompt: 'Where is order 1042?',
  tools: { findOrder },
  stopWhen: isStepCount(3),
  runtimeContext: { promptVersion: 'v7', sessionId: 'chat-12', userId: 'customer-3' },
  telemetry: { functionId: 'support', includeRuntimeContext: { promptVersion: true, sessionId: true, userId: true } },
});
console.log(text);

await sdk.shutdown();
