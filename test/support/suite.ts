export const cases = (split, count) =>
  Array.from({ length: count }, (_, i) => ({
    id: `${split}-${i}`,
    input: `<${split} ${i}>`,
    split,
    expect: { mustInclude: ['ok'] },
  }));

/** A version fails the cases whose input its prompt holds. */
export async function setUp({ api, model }, { dev = 3, heldOut = 12, versions }) {
  model.script = ({
    body: {
      messages: [prompt, input],
    },
  }) => (prompt.content.includes(input.content) || prompt.content === 'all' ? 'no' : 'ok');
  await api.dataset([...cases('dev', dev), ...cases('held-out', heldOut)]);
  for (const [version, content] of Object.entries({ base: 'none', ...versions })) await api.prompt(version, content);
}
