import type { Attributes } from '@opentelemetry/api';
import { ATTR_SESSION_ID, ATTR_USER_ID } from '@opentelemetry/semantic-conventions/incubating';
import { unserializable, type Report } from '../errors.ts';
import { toJson } from '../json.ts';
import type { TraceOptions } from '../options.ts';

/** `inner` wins where it has a value. Tags add up, and metadata and variables merge by key. */
export function mergeOptions<Options extends TraceOptions>(outer: Options, inner: Options): Options {
  const merged = { ...outer };
  for (const key in inner) merged[key] = inner[key] ?? outer[key];
  if (outer.tags && inner.tags) merged.tags = [...new Set([...outer.tags, ...inner.tags])];
  if (outer.metadata && inner.metadata) merged.metadata = { ...outer.metadata, ...inner.metadata };
  if (outer.variables && inner.variables) merged.variables = { ...outer.variables, ...inner.variables };
  return merged;
}

/** Names and ids become text, because JavaScript callers often hold them as numbers. */
export function optionAttributes(options: TraceOptions, report: Report): Attributes {
  return {
    'goldtrace.feature': options.feature?.toString(),
    'goldtrace.prompt_version': options.promptVersion?.toString(),
    'goldtrace.tags': options.tags?.map(String),
    'goldtrace.metadata': jsonAttribute('metadata', options.metadata, report),
    'goldtrace.variables': jsonAttribute('variables', options.variables, report),
    [ATTR_SESSION_ID]: options.sessionId?.toString(),
    [ATTR_USER_ID]: options.userId?.toString(),
  };
}

/** A value that is not JSON costs the span this attribute and nothing else. */
export function jsonAttribute(name: string, value: unknown, report: Report): string | undefined {
  try {
    return value == null ? undefined : toJson(value, makeReadable);
  } catch (cause) {
    report(unserializable(`A span's ${name} field was left out because it`, cause));
    return undefined;
  }
}

/** JSON writes a Map or a Set as `{}`, and bytes as numbers, in which no mask or redaction could find a secret. */
export function makeReadable(this: Record<string, unknown>, key: string, item: unknown): unknown {
  if (typeof item !== 'object') return item;
  // `item` has been through Buffer's toJSON().
  const original = this[key];
  if (ArrayBuffer.isView(original) || original instanceof ArrayBuffer) return `[${original.byteLength} bytes]`;
  if (item instanceof Map) return Object.fromEntries(item);
  return item instanceof Set ? [...item] : item;
}
