import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { ApiClient } from '../../client/api-client.ts';
import { Workspace } from '../../mcp/file-tools/workspace.ts';
import { createMcpServer } from '../../mcp/server.ts';
import type { Globals } from './commands.ts';

export function mcp(flags: Globals): void {
  const api = process.env.GOLDTRACE_API_KEY?.trim() ? ApiClient.fromEnvironment(process.env) : undefined;
  serveStdio(() => createMcpServer(new Workspace(flags), api), {
    onerror: (error) => console.error(`goldtrace: ${error.message}`),
  });
}
