import { trace } from '@opentelemetry/api';
import { NodeSDK } from '@opentelemetry/sdk-node';
import { OpenAIInstrumentation } from '@traceloop/instrumentation-openai';
import { OpenAI } from 'openai';

const sdk = new NodeSDK();
sdk.start();
// With `enrichTokens`, a stream's token counts are guesses that look like the provider's.
new OpenAIInstrumentation({ enrichTokens: false }).manuallyInstrument(OpenAI);

const messages = [
  { role: 'system', content: 'Answer in one sentence.' },
  { role: 'user', content: 'Where is order 1042?' },
];
const attributes = {
  'traceloop.workflow.name': 'support',
  'traceloop.association.properties.prompt_version': 'v7',
  'traceloop.association.properties.session_id': 'chat-12',
  'traceloop.association.properties.user_id': 'customer-3',
};
await trace.getTracer('shop').startActiveSpan('answer', { attributes }, async (span) => {
  const { choices } = await new OpenAI().chat.completions.create({ model: 'gpt-4o-mini', messages });
  console.log(choices[0].message.content);
  span.end();
});

await sdk.shutdown();
