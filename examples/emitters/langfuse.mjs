import { LangfuseClient } from '@langfuse/client';
import { observeOpenAI } from '@langfuse/openai';
import { LangfuseSpanProcessor } from '@langfuse/otel';
import { propagateAttributes, startActiveObservation } from '@langfuse/tracing';
import { NodeSDK } from '@opentelemetry/sdk-node';
import { OpenAI } from 'openai';

const PHOTO =
  'data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg==';

const sdk = new NodeSDK({ spanProcessors: [new LangfuseSpanProcessor()] });
sdk.start();
const openai = observeOpenAI(new OpenAI());
const langfuse = new LangfuseClient();
// Throws if the address or the key is wrong.
await langfuse.api.projects.get();

async function answer(span) {
  const question = [
    { type: 'text', text: 'Where is order 1042?' },
    { type: 'image_url', image_url: { url: PHOTO } },
  ];
  const completion = await openai.chat.completions.create({
    model: 'gpt-4o-mini',
    messages: [
      { role: 'system', content: 'Answer in one sentence.' },
      { role: 'user', content: question },
    ],
  });
  console.log(completion.choices[0].message.content);
  return span.traceId;
}

const labels = { traceName: 'support', version: 'v7', sessionId: 'chat-12', userId: 'customer-3' };
const traceId = await propagateAttributes(labels, () => startActiveObservation('answer', answer));

langfuse.score.create({ traceId, name: 'resolved', value: 1, dataType: 'BOOLEAN' });
langfuse.score.create({ traceId, id: `${traceId}-stars`, name: 'stars', value: 2 });
await langfuse.flush();
// The same id corrects a score.
langfuse.score.create({ traceId, id: `${traceId}-stars`, name: 'stars', value: 4, comment: 'It came after all.' });

await langfuse.shutdown();
await sdk.shutdown();
