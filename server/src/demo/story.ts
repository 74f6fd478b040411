import { Goldtrace } from '@goldtrace/sdk';
import type OpenAI from 'openai';
import pLimit from 'p-limit';
import type { CreatedKey } from '../access/schemas.ts';
import type { Alert } from '../alerts/schemas.ts';
import type { ApiClient } from '../client/api-client.ts';
import { describeReleaseCheck } from '../client/reports/release-check.ts';
import type { Dataset } from '../datasets/schemas.ts';
import type { Expectations } from '../engine/schemas.ts';
import { groupBy } from '../lib/collections.ts';
import { AppError } from '../lib/errors.ts';
import type { Page } from '../lib/paging.ts';
import { percent, plural } from '../lib/text.ts';
import type { ReleaseCheck } from '../releases/schemas.ts';
import type { RunReport, Started } from '../runs/schemas.ts';
import type { MetricsRow, SessionSummary } from '../traces/schemas.ts';
import { holdChats } from './assistant.ts';
import { type Handled, recordHistory, type ServedVersion } from './history.ts';
import { measureJudge } from './judging.ts';
import { monitorSummaries } from './monitoring.ts';
import { SCRIPTED_JUDGE, SCRIPTED_MODEL } from './scripted-model.ts';
import { FEATURE, OUTPUT_SCHEMA, PROMPTS, summariseTicket, type Version } from './summariser.ts';
import { LONG_MIXED_TICKETS, ORDINARY_TICKETS, type Ticket, TICKETS } from './tickets.ts';

const DATASET = 'support-tickets';
const PASSES_OVER_TICKETS = 2;
const LEFT_FOR_THE_READER = 3;
/** Made up, so that the pages have costs to show. */
const SCRIPTED_PRICES = [SCRIPTED_MODEL, SCRIPTED_JUDGE].map((model) => ({ model, input: 1, output: 4 }));

export interface Stage {
  api: ApiClient;
  openai: OpenAI;
  model: string;
}

const heading = (text: string): void => console.log(`\n${text}`);
const say = (text: string): void => console.log(text.replace(/^/gm, '   '));

const expectationsOf = ({ category }: Ticket): Expectations => ({
  expectedCategory: category,
  maxWords: 30,
  rubric: 'The summary invents no figure.',
});
// Chosen here, so that this small set has enough held-out cases to show totals. By default a hash chooses.
const splitOf = (position: number): string => (position % 2 ? 'held-out' : 'dev');

async function deliver(goldtrace: Goldtrace): Promise<void> {
  const { ok, errors } = await goldtrace.flush();
  if (!ok) throw new AppError('unavailable', `The SDK could not deliver: ${errors[0]?.message}`);
}

async function serveTraffic(
  { api, ...provider }: Stage,
  goldtrace: Goldtrace,
  version: ServedVersion,
): Promise<Handled[]> {
  // A stride with no factor in common with the list's length mixes long tickets among short ones.
  const tickets = Array.from(
    { length: TICKETS.length * PASSES_OVER_TICKETS },
    (_, turn) => TICKETS[(turn * 7) % TICKETS.length] ?? [],
  ).flat();
  const answers = await pLimit(8).map(tickets, (ticket) => summariseTicket(provider, version, ticket));
  const handled = recordHistory(goldtrace, version, answers);
  await deliver(goldtrace);

  const [row] = (await api.call<Page<MetricsRow>>('GET', `/api/metrics?promptVersion=${version}`)).items;
  if (row)
    say(
      `${version}: ${plural(row.traces, 'trace')}, ${row.thumbsDown} with a thumbs-down (${percent(row.thumbsDown / row.traces)})`,
    );
  return handled;
}

async function raiseAlerts({ api }: Stage): Promise<void> {
  await api.call('POST', '/api/alerts/check');
  const { items } = await api.call<Page<Alert>>('GET', '/api/alerts?kind=version-worse');
  for (const { message } of items) say(`Alert: ${message}`);
}

async function review({ api }: Stage, handled: Handled[]): Promise<void> {
  await api.call('PUT', `/api/datasets/${DATASET}`, { outputSchema: OUTPUT_SCHEMA, textField: 'summary' });
  const complaints = [
    ...groupBy(
      handled.filter(({ disliked }) => disliked),
      ({ ticket }) => ticket,
    ),
    // In a fixed order, so that the splits do not depend on the time of day.
  ].sort(([a], [b]) => TICKETS.indexOf(a) - TICKETS.indexOf(b));
  const reviewed = complaints.slice(0, -LEFT_FOR_THE_READER);
  for (const [position, [ticket, [first, repeat]]] of reviewed.entries()) {
    const tags = [ticket.category, ...(LONG_MIXED_TICKETS.includes(ticket) ? ['mixed-language', 'long'] : [])];
    await api.call('POST', `/api/review/${first.traceId}/promote`, {
      dataset: DATASET,
      split: splitOf(position),
      tags,
      expect: expectationsOf(ticket),
    });
    if (repeat) await api.call('POST', `/api/review/${repeat.traceId}/dismiss?group=true`);
  }

  const ordinary = ORDINARY_TICKETS.filter((ticket) => !complaints.some(([disliked]) => disliked === ticket)).map(
    (ticket, position) => ({
      id: `ordinary-${position + 1}`,
      input: ticket.text,
      split: splitOf(position),
      tags: [ticket.category],
      expect: expectationsOf(ticket),
    }),
  );
  await api.call('POST', `/api/datasets/${DATASET}/cases`, ordinary);
  const { devCases, heldOutCases } = await api.call<Dataset>('GET', `/api/datasets/${DATASET}`);
  say(
    `${plural(reviewed.length, 'disliked ticket')} promoted, and ${ordinary.length} ordinary ones added: ${devCases} dev cases and ${heldOutCases} sealed.`,
  );
  if (complaints.length) say('A few complaints stay in the review queue for you.');
}

async function runDevSplit({ api }: Stage, version: Version): Promise<void> {
  const { id } = await api.call<Started>('POST', '/api/runs', { dataset: DATASET, prompt: FEATURE, version });
  const { passRate, flakyCaseIds, failuresByCheck, notCompleted } = await api.wait<RunReport>(`/api/runs/${id}`);
  const facts = [
    `pass rate ${passRate === null ? 'unknown' : percent(passRate)}`,
    plural(flakyCaseIds.length, 'flaky case'),
    ...Object.entries(failuresByCheck).map(([check, draws]) => `${plural(draws, 'draw')} failed ${check}`),
    ...(notCompleted ? [`${notCompleted} not completed`] : []),
  ];
  say(`Dev run of ${version}: ${facts.join(', ')}`);
}

async function checkRelease({ api }: Stage, candidate: Version): Promise<void> {
  const { id } = await api.call<Started>('POST', '/api/release-checks', {
    dataset: DATASET,
    prompt: FEATURE,
    candidate,
    baseline: 'v1',
  });
  say(describeReleaseCheck(await api.wait<ReleaseCheck>(`/api/release-checks/${id}`)));
}

async function serveChats({ api, ...provider }: Stage, goldtrace: Goldtrace): Promise<void> {
  await holdChats({ goldtrace, ...provider });
  await deliver(goldtrace);
  const { items } = await api.call<Page<SessionSummary>>('GET', '/api/sessions');
  const traces = items.reduce((sum, session) => sum + session.traces, 0);
  say(`${plural(items.length, 'session')} with ${plural(traces, 'trace')}, each a tree of spans`);
}

/** Every figure that it prints is read back from the server. */
export async function tellStory(stage: Stage): Promise<void> {
  const { api, model } = stage;
  const { key } = await api.call<CreatedKey>('POST', '/api/keys', { name: 'Ticket summariser', scope: 'ingest' });
  const goldtrace = new Goldtrace({ url: api.url, apiKey: key, environment: 'demo' });
  for (const [version, content] of Object.entries(PROMPTS)) {
    await api.call('POST', `/api/prompts/${FEATURE}/versions`, {
      version,
      model,
      messages: [{ role: 'system', content }],
    });
  }
  if (model === SCRIPTED_MODEL) await api.call('PATCH', '/api/settings', { prices: SCRIPTED_PRICES });

  heading(
    '1. An app summarises support tickets. Its answers are replayed over four weeks, and simulated agents rate them.',
  );
  await serveTraffic(stage, goldtrace, 'v0-draft');
  const before = await serveTraffic(stage, goldtrace, 'v1');
  heading('2. Someone ships a shorter prompt.');
  const after = await serveTraffic(stage, goldtrace, 'v2-shorter');
  say(await monitorSummaries(api));
  await raiseAlerts(stage);
  heading('3. The disliked answers become cases.');
  await review(stage, [...after, ...before]);
  heading('4. The shorter prompt is tested against them.');
  await runDevSplit(stage, 'v2-shorter');
  await checkRelease(stage, 'v2-shorter');
  heading('5. A third version is short too, but asks for both fields again.');
  await runDevSplit(stage, 'v3-fixed');
  await checkRelease(stage, 'v3-fixed');
  heading('6. A second app answers customers, with a search and a tool.');
  await serveChats(stage, goldtrace);
  heading('7. A judge is measured against labels, found lenient, and given better instructions.');
  await measureJudge(api, DATASET, say);
}
