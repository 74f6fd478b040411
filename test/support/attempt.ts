export const TRACEPARENT = '00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01';

/** What the runner hands to a provider or a target. */
export const newAttempt = (fields) => ({
  seed: 1,
  signal: new AbortController().signal,
  traceparent: TRACEPARENT,
  prices: [],
  calls: [],
  request: null,
  ...fields,
});

export const admitAll = async () => () => {};
