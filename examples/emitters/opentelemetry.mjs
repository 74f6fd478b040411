import { register } from 'node:module';
import { trace } from '@opentelemetry/api';
import { OpenAIInstrumentation } from '@opentelemetry/instrumentation-openai';
import { NodeSDK } from '@opentelemetry/sdk-node';

// An ES module is patched as it loads, so the hook and the SDK come first.
register('@opentelemetry/instrumentation/hook.mjs', import.meta.url, { data: { include: ['openai'] } });
const sdk = new NodeSDK({ instrumentations: [new OpenAIInstrumentation({ captureMessageContent: true })] });
sdk.start();
const { OpenAI } = await import('openai');

const attributes = {
  'goldtrace.feature': 'support',
  'goldtrace.prompt_version': 'v7',
  'session.id': 'chat-12',
  'user.id': 'customer-3',
};
await trace.getTracer('shop').startActiveSpan('answer', { attributes }, async (span) => {
  const completion = await new OpenAI().chat.completions.create({
    model: 'gpt-4o-mini',
    messages: [
      { role: 'system', content: 'Answer in one sentence.' },
      { role: 'user', content: 'Where is order 1042?' },
    ],
  });
  console.log(completion.choices[0].message.content);
  span.end();
});

await sdk.shutdown();
