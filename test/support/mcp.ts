import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { onTestFinished } from 'vitest';
import { CLI } from './process.ts';

/** The official client on `goldtrace mcp`, until the test ends. It passes on little of our environment. */
export async function connectMcp({ cwd, env, flags = [], options } = {}) {
  const transport = new StdioClientTransport({ command: process.execPath, args: [CLI, ...flags, 'mcp'], cwd, env });
  const client = new Client({ name: 'test', version: '1' }, options);
  const faults = [];
  client.onerror = (error) => faults.push(error);
  await client.connect(transport);
  onTestFinished(() => client.close());

  /** Returns the reply, also if it is an error. */
  async function send(name, given = {}, options) {
    const { isError = false, content, structuredContent } = await client.callTool({ name, arguments: given }, options);
    return { isError, text: content[0].text, body: structuredContent };
  }

  async function call(name, given, options) {
    const { isError, text, body } = await send(name, given, options);
    if (isError) throw new Error(text);
    return body;
  }
  return { client, faults, send, call };
}

export const envOf = ({ url, key }) => ({ GOLDTRACE_URL: url, GOLDTRACE_API_KEY: key });
