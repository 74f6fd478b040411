import { NodeSDK } from '@opentelemetry/sdk-node';
// In your app these are `ai` and `@ai-sdk/openai`. This folder holds two versions of each.
import { streamText } from 'ai-6';
import { openai } from 'ai-6-openai';

const sdk = new NodeSDK();
sdk.start();

const { text } = streamText({
  model: openai.chat('gpt-4o-mini'),
  system: 'Answer in one sentence.',
  prompt: 'Where is order 1042?',
  experimental_telemetry: {
    isEnabled: true,
    functionId: 'support',
    metadata: { promptVersion: 'v7', sessionId: 'chat-12', userId: 'customer-3' },
  },
});
console.log(await text);

await sdk.shutdown();
