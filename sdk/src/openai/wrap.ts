import type { OpenAIClient, WrapOptions } from '../options.ts';
import type { Recorder } from '../tracing/recorder.ts';
import { mergeOptions, optionAttributes } from '../tracing/trace-options.ts';
import { chatCompletions } from './chat/endpoint.ts';
import { embeddings } from './embeddings.ts';
import type { Endpoint } from './endpoint.ts';
import { viewResource, type Tracing } from './resource.ts';
import { responses } from './responses/endpoint.ts';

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
  return viewClient(outer?.client ?? given, { recorder, options, attributes });
}

function viewClient<Client extends OpenAIClient>(client: Client, tracing: Tracing): Client {
  const views: Partial<Record<keyof OpenAIClient, object>> = {};
  const view = (resource: object | undefined, endpoint: Endpoint): object | undefined =>
    resource && viewResource(resource, endpoint, tracing, (inner) => viewClient(client, inner));
  const viewChat = (chat: NonNullable<OpenAIClient['chat']>): object => {
    const value = view(chat.completions, chatCompletions);
    return Object.create(chat, { completions: { value, enumerable: true, writable: true } }) as object;
  };

  // The client has private fields, so its methods and accessors must run on it and not on the proxy.
  return new Proxy(client, {
    get(_client, key): unknown {
      if (key === 'chat') return (views.chat ??= client.chat && viewChat(client.chat));
      if (key === 'responses') return (views.responses ??= view(client.responses, responses));
      if (key === 'embeddings') return (views.embeddings ??= view(client.embeddings, embeddings));
      if (key === ORIGIN) return { client, options: tracing.options } satisfies Origin<Client>;
      const value: unknown = Reflect.get(client, key);
      if (typeof value !== 'function' || key === 'constructor' || Object.hasOwn(client, key)) return value;
      const method = (value as Method).bind(client);
      if (key !== 'withOptions') return method;
      return (...args: unknown[]) => viewClient(method(...args) as Client, tracing);
    },
    set: (_client, key, value) => Reflect.set(client, key, value),
  });
}
