import { decoded, label, labels, list, object } from '../attributes.ts';
import type { Convention } from '../convention.ts';

/** Our own attributes. Any span may carry them, or its resource, and they come before every other convention. */
export const goldtrace: Convention = {
  applies: () => true,
  feature: (attributes) => attributes.take(label, 'goldtrace.feature'),
  promptVersion: (attributes) => attributes.take(label, 'goldtrace.prompt_version'),
  tags: (attributes) => attributes.take(labels, 'goldtrace.tags'),
  metadata: (attributes) => attributes.take(object, 'goldtrace.metadata'),
  variables: (attributes) => attributes.take(object, 'goldtrace.variables'),
  input: (attributes) => attributes.take(decoded, 'goldtrace.input'),
  output: (attributes) => attributes.take(decoded, 'goldtrace.output'),
  retrievedIds: (attributes) => attributes.take(list, 'goldtrace.retrieved_ids')?.flatMap((id) => label(id) ?? []),
  cancelled: (attributes) =>
    attributes.take((value) => (typeof value === 'boolean' ? value : undefined), 'goldtrace.cancelled'),
};
