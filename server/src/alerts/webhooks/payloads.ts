import { stringifyJson } from '../../lib/json.ts';
import { truncate } from '../../lib/text.ts';
import type { Alert } from '../schemas.ts';
import type { Webhook } from './schemas.ts';

const SLACK_TEXT_LENGTH = 3000;

export interface Notice extends Pick<Alert, 'id' | 'subjects' | 'message' | 'details' | 'createdAt'> {
  kind: Alert['kind'] | 'test';
  project: { id: number; name: string };
  /** Of its page in the dashboard. */
  url: string | null;
}

/** Names come from traces, and `<!channel>` in one must not wake a channel. */
function slackText(text: string): string {
  const escaped = text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
  return truncate(escaped, SLACK_TEXT_LENGTH).replace(/&\w*…$/, '…');
}

function forSlack({ project, message, url }: Notice): string {
  const text = slackText(`${project.name}: ${message}`);
  const link = url && { type: 'mrkdwn', text: `<${slackText(url)}|Open in Goldtrace>` };
  const sections = [{ type: 'plain_text', text, emoji: false }, ...(link ? [link] : [])];
  // Beside blocks, the text is what a notification shows.
  return JSON.stringify({ text, mrkdwn: false, blocks: sections.map((part) => ({ type: 'section', text: part })) });
}

export function bodyOf(format: Webhook['format'], notice: Notice): string {
  if (format === 'slack') return forSlack(notice);
  const { id, kind, subjects, message, details, project, url, createdAt } = notice;
  return stringifyJson({
    type: `alert.${kind.replaceAll('-', '_')}`,
    timestamp: createdAt,
    data: { id, kind, project, subjects, message, details, url },
  });
}
