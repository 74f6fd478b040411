import { setMetadata, setSession, setUser } from '@arizeai/openinference-core';
import { OpenAIInstrumentation } from '@arizeai/openinference-instrumentation-openai';
import { context } from '@opentelemetry/api';
import { NodeSDK } from '@opentelemetry/sdk-node';
import { OpenAI } from 'openai';

// At the default of 128 attributes, a long conversation loses its answer and its token counts.
const sdk = new NodeSDK({ spanLimits: { attributeCountLimit: 10_000 } });
sdk.start();
new OpenAIInstrumentation().manuallyInstrument(OpenAI);

let labelled = setMetadata(context.active(), { feature: 'support', promptVersion: 'v7' });
labelled = setSession(labelled, { sessionId: 'chat-12' });
labelled = setUser(labelled, { userId: 'customer-3' });

const stream = await context.with(labelled, () =>
  new OpenAI().chat.completions.create({
    model: 'gpt-4o-mini',
    stream: true,
    stream_options: { include_usage: true },
    messages: [
      { role: 'system', content: 'Answer in one sentence.' },
      { role: 'user', content: 'Where is order 1042?' },
    ],
  }),
);
for await (const { choices } of stream) process.stdout.write(choices[0]?.delta.content ?? '');
console.log();

await sdk.shutdown();
