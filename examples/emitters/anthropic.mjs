import { Anthropic } from '@anthropic-ai/sdk';
import { trace } from '@opentelemetry/api';
import { NodeSDK } from '@opentelemetry/sdk-node';

const sdk = new NodeSDK();
sdk.start();
const anthropic = new Anthropic({ openTelemetry: { traces: { contentMode: 'content' } } });

const request = {
  model: 'claude-haiku-4-5',
  max_tokens: 200,
  system: 'Answer in one sentence.',
  messages: [{ role: 'user', content: 'Where is order 1042?' }],
};
const attributes = { 'goldtrace.feature': 'support', 'goldtrace.prompt_version': 'v7', 'user.id': 'customer-3' };
await trace.getTracer('shop').startActiveSpan('answer', { attributes }, async (span) => {
  const message = await anthropic.messages.create(request, { openTelemetry: { conversationId: 'chat-12' } });
  console.log(message.content[0].text);
  span.end();
});

await sdk.shutdown();
