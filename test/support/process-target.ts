/** Answers a run's inputs as the user's own process would, until the run ends. Returns the inputs that it was given. */
export async function answerInputs(api, path, generate, claim = {}) {
  const seen = [];
  for (;;) {
    const { status, items } = await api.post(`${path}/claims`, { max: 50, waitSeconds: 0.2, ...claim });
    if (status !== 'queued' && status !== 'running') return seen;
    seen.push(...items);
    const answers = await Promise.all(items.map(async (item) => ({ id: item.id, ...(await generate(item)) })));
    if (answers.length) await api.post(`${path}/answers`, answers);
  }
}
