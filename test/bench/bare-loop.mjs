// The floor for an eval: read the cases, ask the model eight at a time, and compare.
import { readFileSync } from 'node:fs';

const lines = readFileSync('cases.jsonl', 'utf8').trim().split('\n').values();
let passed = 0;
await Promise.all(
  Array.from({ length: 8 }, async () => {
    for (const line of lines) {
      const { question, expected } = JSON.parse(line);
      const reply = await fetch(`${process.env.OPENAI_BASE_URL}/chat/completions`, {
        method: 'POST',
        headers: { 'content-type': 'application/json' },
        body: JSON.stringify({ model: 'gpt-4o-mini', messages: [{ role: 'user', content: question }] }),
      });
      if ((await reply.json()).choices[0].message.content.includes(expected)) passed++;
    }
  }),
);
console.log(passed);
