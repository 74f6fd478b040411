<script lang="ts">
  import Download from '@lucide/svelte/icons/download';
  import Plus from '@lucide/svelte/icons/plus';
  import SearchX from '@lucide/svelte/icons/search-x';
  import Star from '@lucide/svelte/icons/star';
  import Upload from '@lucide/svelte/icons/upload';
  import { createInfiniteQuery, createQuery } from '@tanstack/svelte-query';
  import type { DevCase } from '../api/types.ts';
  import { links } from '../app/links.ts';
  import { router } from '../app/router.svelte.ts';
  import { caseQueries } from '../cases/api.ts';
  import CaseDialog from '../cases/CaseDialog.svelte';
  import Button from '../ui/Button.svelte';
  import Card from '../ui/Card.svelte';
  import Empty from '../ui/Empty.svelte';
  import List from '../ui/List.svelte';
  import Opener from '../ui/Opener.svelte';
  import Problem from '../ui/Problem.svelte';
  import CaseFilters from './CaseFilters.svelte';
  import CaseRows from './CaseRows.svelte';
  import ExportDialog from './ExportDialog.svelte';
  import ImportDialog from './ImportDialog.svelte';

  let { dataset }: { dataset: string } = $props();

  const { q, tag, show, case: openId = '' } = $derived(router.params);
  const query = createInfiniteQuery(() => caseQueries.list(dataset, { q, tag, ...(show && { [show]: 'true' }) }));

  // The open case may be on a later page, or have left the list by being read or edited. It is then shown first.
  const opened = createQuery(() => ({ ...caseQueries.one(dataset, openId), enabled: !!openId }));
  const withOpened = (cases: DevCase[]): DevCase[] =>
    opened.data?.id === openId && !cases.some(({ id }) => id === openId) ? [opened.data, ...cases] : cases;
  const shown = $derived({ ...query, data: query.data && withOpened(query.data) });
</script>

<Problem message={opened.error?.message} />
<Card title="Dev cases" flush>
  {#snippet actions()}
    <div class="row">
      <Opener label="Import" icon={Upload} variant="ghost" needs="edit">
        {#snippet dialog(onclose)}<ImportDialog {dataset} {onclose} />{/snippet}
      </Opener>
      <Opener label="Export" icon={Download} variant="ghost">
        {#snippet dialog(onclose)}<ExportDialog {dataset} {onclose} />{/snippet}
      </Opener>
      <Opener label="Add case" icon={Plus} needs="edit">
        {#snippet dialog(onclose)}<CaseDialog {dataset} {onclose} />{/snippet}
      </Opener>
    </div>
  {/snippet}
  <CaseFilters {dataset} />
  <List query={shown}>
    {#snippet children(cases)}<CaseRows {dataset} {cases} />{/snippet}
    {#snippet empty()}
      {#if q || tag || show}
        <Empty icon={SearchX} title="No dev case matches">
          Held-out cases are never searched or listed.
          {#snippet action()}<Button href={links.dataset(dataset)}>Clear the filters</Button>{/snippet}
        </Empty>
      {:else}
        <Empty icon={Star} title="No dev cases yet">
          Promote a trace that a user disliked, import a file, or add a case of your own. Held-out cases are counted but
          never listed.
          {#snippet action()}<Button href={links.review()}>Open the review queue</Button>{/snippet}
        </Empty>
      {/if}
    {/snippet}
  </List>
</Card>
