import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { ApiClient } from '../../client/api-client.ts';
import { createMcpServer } from '../../mcp/server.ts';

export function mcp(): void {
  const api = process.env.GOLDTRACE_API_KEY?.trim() ? ApiClient.fromEnvironment(process.env) : undefined;
  serveStdio(() => createMcpServer(api), { onerror: (error) => console.error(`goldtrace: ${error.message}`) });
}
