import { ATTR_GEN_AI_PROVIDER_NAME } from '@opentelemetry/semantic-conventions/incubating';
import type { OpenAIClient, WrapOptions } from '../options.ts';
import type { Recorder } from '../tracing/recorder.ts';
import { mergeOptions, optionAttributes } from '../tracing/trace-options.ts';
import { chatCompletions } from './chat/endpoint.ts';
import { viewResource, type Tracing } from './resource.ts';

/** Registered, so that the ESM and CommonJS builds know each other's views. */
const ORIGIN = Symbol.for('goldtrace.origin');

type Method = (...args: unknown[]) => unknown;

interface Origin<Client> {
  client: Client;
  options: WrapOptions;
}

export function wrapClient<Client extends OpenAIClient>(given: Client, own: WrapOptions, recorder: Recorder): Client {
  const outer = Reflect.get(given, ORIGIN) as Origin<Client> | undefined;
  const options = mergeOptions(outer?.options ?? {}, own);
  const attributes = optionAttributes(options, recorder.report);
  attributes[ATTR_GEN_AI_PROVIDER_NAME] = options.provider ?? 'openai';
  const tracing = { recorder, attributes, streamUsage: options.streamUsage ?? true };
  return viewClient({ client: outer?.client ?? given, options }, tracing);
}

function viewClient<Client extends OpenAIClient>(origin: Origin<Client>, tracing: Tracing): Client {
  const { client, options } = origin;
  let chat: object | undefined;

  const viewChat = (): object => {
    const value = viewResource(client.chat.completions, chatCompletions, tracing, (inner) => viewClient(origin, inner));
    return Object.create(client.chat, { completions: { value, enumerable: true, writable: true } }) as object;
  };

  // The client has private fields, so its methods and accessors must run on it and not on the proxy.
  return new Proxy(client, {
    get(_client, key): unknown {
      if (key === 'chat') return (chat ??= viewChat());
      if (key === ORIGIN) return origin;
      const value: unknown = Reflect.get(client, key);
      if (typeof value !== 'function' || key === 'constructor' || Object.hasOwn(client, key)) return value;
      const method = (value as Method).bind(client);
      if (key !== 'withOptions') return method;
      return (...args: unknown[]) => viewClient({ client: method(...args) as Client, options }, tracing);
    },
    set: (_client, key, value) => Reflect.set(client, key, value),
  });
}
