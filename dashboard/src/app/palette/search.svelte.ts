import Activity from '@lucide/svelte/icons/activity';
import Database from '@lucide/svelte/icons/database';
import GitCompare from '@lucide/svelte/icons/git-compare';
import MessageSquareText from '@lucide/svelte/icons/message-square-text';
import Scale from '@lucide/svelte/icons/scale';
import Search from '@lucide/svelte/icons/search';
import { createQuery } from '@tanstack/svelte-query';
import { cache } from '../../api/cache.ts';
import { queries } from '../../api/queries.ts';
import { one, whole } from '../../api/query-options.ts';
import type { Page, TraceSummary } from '../../api/types.ts';
import { judgeQueries } from '../../judges/api.ts';
import { createSettled } from '../../lib/settled.svelte.ts';
import { withParams } from '../../lib/url.ts';
import type { Icon } from '../../ui/types.ts';
import { links } from '../links.ts';
import { router } from '../router.svelte.ts';
import { actionCommands, type Command, goTo, pageCommands, projectCommands } from './commands.ts';
import { type Group, matching } from './matching.ts';

const named = (items: { name: string }[] | undefined, icon: Icon, linkTo: (name: string) => string): Command[] =>
  items?.map(({ name }) => ({ label: name, icon, run: goTo(linkTo(name)) })) ?? [];

const traceCommand = ({ traceId, inputPreview, feature }: TraceSummary): Command => ({
  label: inputPreview || traceId,
  note: feature ?? undefined,
  icon: Activity,
  run: goTo(links.trace(traceId)),
});

/** Enter may come straight after an id was pasted, before its trace is listed. */
async function openOrSearch(text: string): Promise<void> {
  const [trace] = await cache.fetchQuery(queries.tracesWithId(text)).catch(() => []);
  router.go(trace ? links.trace(trace.traceId) : links.traces({ q: text }));
}

/** What the palette offers for a text. Create it in a component. */
export function createSearch(readText: () => string): { readonly groups: Group[]; readonly error: Error | null } {
  const datasets = createQuery(queries.datasets);
  const prompts = createQuery(queries.prompts);
  const judges = createQuery(judgeQueries.named);
  const features = createQuery(() => whole<{ name: string }>('/features'));
  const settled = createSettled(readText);
  const withId = createQuery(() => ({ ...queries.tracesWithId(settled.current), enabled: !!settled.current }));
  const withText = createQuery(() => ({
    ...one<Page<TraceSummary>>(withParams('/traces', { q: settled.current, limit: '5' })),
    enabled: !!settled.current,
  }));

  const groups: Group[] = $derived.by(() => {
    const text = readText();
    const fixed = [
      { title: 'Pages', commands: pageCommands() },
      { title: 'Actions', commands: actionCommands() },
    ];
    if (!text) return fixed;
    const things = [
      { title: 'Datasets', commands: named(datasets.data, Database, links.dataset) },
      { title: 'Prompts', commands: named(prompts.data, MessageSquareText, links.prompt) },
      { title: 'Features', commands: named(features.data, GitCompare, links.feature) },
      { title: 'Judges', commands: named(judges.data, Scale, links.judge) },
      { title: 'Projects', commands: projectCommands() },
    ];
    const found = (traces: TraceSummary[] = []): Command[] =>
      text === settled.current ? traces.map(traceCommand) : [];
    const search = { label: `Search traces for “${text}”`, icon: Search, run: () => openOrSearch(text) };
    // What the server finds comes last, so that it never moves the row that Enter is about to choose.
    return [
      ...matching([...fixed, ...things], text),
      { title: 'Traces', commands: [search, ...found(withId.data?.length ? withId.data : withText.data?.items)] },
    ].filter(({ commands }) => commands.length);
  });

  return {
    get groups() {
      return groups;
    },
    get error() {
      return [datasets, prompts, features, judges, withText].find(({ error }) => error)?.error ?? null;
    },
  };
}
