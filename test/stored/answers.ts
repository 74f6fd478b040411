import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { parseJson } from '../../server/src/lib/json.ts';

/** Their answers depend on the clock, on chance or on the process, and not only on what is stored. */
const UNSTEADY_ROUTES =
  /^\/api\/(overview|invitations|spending|review-samples|random-traces|features|providers|session|text-index|trace-export)$/;
const UNSTEADY_FIELDS = new Set(['nextCursor', 'pastWeek', 'backlog', 'judging', 'advice', 'trust', 'lastUsedAt']);

/** Every route that needs no parameter, so that a new feature is covered as soon as the story gives it data. */
export async function plainPaths(api) {
  const { paths } = await api.get('/api/openapi.json');
  const plain = Object.keys(paths).filter(
    (path) =>
      paths[path].get?.responses[200]?.content?.['application/json'] &&
      !path.includes('{') &&
      !UNSTEADY_ROUTES.test(path),
  );
  const replies = await Promise.all(plain.map((path) => api.send('GET', path)));
  return plain.filter((_, i) => replies[i].status === 200 && replies[i].body);
}

function steady(value) {
  if (Array.isArray(value)) return value.map(steady);
  if (typeof value === 'bigint') return `${value}n`;
  // Sums may be added in another order.
  if (typeof value === 'number') return Number.isInteger(value) ? value : Number(value.toPrecision(12));
  if (value === null || typeof value !== 'object') return value;
  return Object.fromEntries(
    Object.entries(value).flatMap(([key, field]) => (UNSTEADY_FIELDS.has(key) ? [] : [[key, steady(field)]])),
  );
}

export async function readAnswers(api, paths) {
  const answers = {};
  for (const path of paths) {
    const { status, text } = await api.send('GET', path);
    if (status !== 200) throw new Error(`GET ${path}: ${status} ${text}`);
    answers[path] = steady(parseJson(text));
  }
  return answers;
}

export const linesOf = (backup) => gunzipSync(readFileSync(backup)).toString().trimEnd().split('\n');

/** Each table's rows, in an order that does not depend on the database. */
export function tablesOf(backup) {
  const tables = {};
  let rows;
  for (const line of linesOf(backup).slice(1, -1))
    if (line.startsWith('[')) rows.push(line);
    else rows = tables[JSON.parse(line).table] = [];
  return Object.fromEntries(Object.entries(tables).map(([name, lines]) => [name, lines.sort()]));
}

/** They hold work under way or short-lived state, and may be empty at rest. */
const TRANSIENT_TABLES = [
  'allowances',
  'handouts',
  'monitor_backlog',
  'monitor_sweeps',
  'password_resets',
  'request_turns',
  'review_changes',
  'review_claims',
  'rollup_marks',
  'stale_buckets',
];

export const emptyTablesOf = (backup) =>
  Object.entries(tablesOf(backup)).flatMap(([name, rows]) =>
    rows.length || TRANSIENT_TABLES.includes(name) ? [] : name,
  );
