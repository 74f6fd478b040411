// The app itself. `goldtrace release-check --module app.mjs` calls its `generate`.
import { Goldtrace } from '@goldtrace/sdk';
import OpenAI from 'openai';
import { instructions, model, promptVersion } from './prompt.mjs';
import { retrieve } from './retriever.mjs';

export { fingerprint } from './retriever.mjs';

export const goldtrace = new Goldtrace();
const openai = goldtrace.wrapOpenAI(new OpenAI());

/** @param {string} question */
export function generate(question) {
  const options = { feature: 'help-desk', promptVersion, input: question };
  return goldtrace.span({ ...options, name: 'answer', kind: 'agent' }, async (answering) => {
    const context = goldtrace.span({ name: 'search', kind: 'retrieval', input: question, capture: false }, (search) => {
      const documents = retrieve(question);
      search.set({ documents });
      return documents;
    });
    const completion = await openai.chat.completions.create({
      model,
      messages: [
        { role: 'system', content: instructions(context) },
        { role: 'user', content: question },
      ],
    });
    const output = completion.choices[0]?.message.content ?? '';
    answering.set({ output });
    return { output, context };
  });
}
