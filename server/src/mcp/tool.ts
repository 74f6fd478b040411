import type { CallToolResult, McpServer, ServerContext } from '@modelcontextprotocol/server';
import { z } from 'zod';
import { stringifyJson, tryParseJson } from '../lib/json.ts';

const PROGRESS_EVERY_MS = 250;

/** One call of a tool. */
export interface Call {
  /** The client has cancelled, or gone. */
  signal: AbortSignal;
  progress: (done: number, total?: number | null) => void;
}

interface Definition<Shape extends z.ZodRawShape> {
  name: string;
  description: string;
  /** Clients ask their user before a tool that does more than read. */
  effect: 'reads' | 'writes' | 'replaces' | 'spends';
  takes: Shape;
  answer: (given: z.output<z.ZodObject<Shape>>, call: Call) => Promise<object>;
}

export type Tool = (server: McpServer) => void;

/** Some clients send a list or an object as JSON text. */
export const orJsonText = <Type extends z.ZodType>(type: Type): z.ZodPreprocess<Type> =>
  z.preprocess((value) => (typeof value === 'string' ? (tryParseJson(value) ?? value) : value), type);

/** Some clients send null for an argument that they leave out. */
const withoutNulls = (given: unknown): unknown =>
  Object.fromEntries(Object.entries(given ?? {}).filter(([, value]) => value !== null));

function callOf({ mcpReq: { signal, notify, _meta } }: ServerContext): Call {
  const progressToken = _meta?.progressToken;
  let last = { done: -1, at: 0 };
  return {
    signal,
    progress(done, total) {
      // The protocol wants each figure to be higher than the one before.
      if (progressToken === undefined || done <= last.done) return;
      if (done !== total && Date.now() - last.at < PROGRESS_EVERY_MS) return;
      last = { done, at: Date.now() };
      const params = { progressToken, progress: done, total: total ?? undefined };
      // A report that is lost must not fail the run.
      notify({ method: 'notifications/progress', params }).catch(() => {});
    },
  };
}

/** Unknown arguments are refused: a misspelt `config_path` would otherwise pay for a run of the default file. */
export function defineTool<Shape extends z.ZodRawShape>(definition: Definition<Shape>): Tool {
  const { name, description, effect, takes, answer } = definition;
  const known = Object.keys(takes).join(', ');
  const inputSchema: z.ZodType = z.preprocess(
    withoutNulls,
    z.strictObject(takes, {
      error: (issue) =>
        issue.code === 'unrecognized_keys'
          ? `Unknown argument ${issue.keys.join(', ')}. This tool takes: ${known}.`
          : undefined,
    }),
  );
  // To the protocol, any change that does not only add is destructive.
  const annotations = {
    readOnlyHint: effect === 'reads',
    destructiveHint: effect === 'replaces',
    openWorldHint: effect === 'spends',
  };

  return (server) =>
    void server.registerTool(
      name,
      { description, inputSchema, annotations },
      async (given, context): Promise<CallToolResult> => {
        const text = stringifyJson(await answer(given as z.output<z.ZodObject<Shape>>, callOf(context)));
        return { content: [{ type: 'text', text }], structuredContent: JSON.parse(text) as Record<string, unknown> };
      },
    );
}
