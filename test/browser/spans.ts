export const TRACE_ID = 'ab'.repeat(16);
const START_MS = Date.UTC(2026, 2, 1);

export const spanId = (n) => n.toString(16).padStart(16, '0');
const nanos = (ms) => `${START_MS + ms}000000`;
export const pairs = (object) =>
  Object.entries(object).map(([key, value]) => ({
    key,
    value: { [{ number: 'doubleValue', boolean: 'boolValue' }[typeof value] ?? 'stringValue']: value },
  }));

/** Span `n` starts `n` milliseconds into the trace. A parent of 0 makes it a root. */
export const span = (n, parent, name, attributes = {}, fields = {}) => ({
  traceId: TRACE_ID,
  spanId: spanId(n),
  parentSpanId: parent ? spanId(parent) : '',
  name,
  startTimeUnixNano: nanos(n),
  endTimeUnixNano: nanos(n + 100),
  attributes: pairs(attributes),
  ...fields,
});

export const sendSpans = (api, spans) =>
  api.post('/v1/traces', {
    resourceSpans: [{ resource: { attributes: pairs({ 'service.name': 'shop' }) }, scopeSpans: [{ spans }] }],
  });
