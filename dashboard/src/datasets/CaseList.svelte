<script lang="ts">
  import Plus from '@lucide/svelte/icons/plus';
  import Star from '@lucide/svelte/icons/star';
  import { createInfiniteQuery, createQuery } from '@tanstack/svelte-query';
  import { queries } from '../api/queries.ts';
  import { links } from '../app/links.ts';
  import { router } from '../app/router.svelte.ts';
  import CaseDialog from '../cases/CaseDialog.svelte';
  import CaseLine from '../cases/CaseLine.svelte';
  import CaseView from '../cases/CaseView.svelte';
  import { checkLabel } from '../cases/expectations.ts';
  import { previewOf } from '../cases/preview.ts';
  import Button from '../ui/Button.svelte';
  import Card from '../ui/Card.svelte';
  import Disclosure from '../ui/Disclosure.svelte';
  import Empty from '../ui/Empty.svelte';
  import List from '../ui/List.svelte';
  import Opener from '../ui/Opener.svelte';

  let { dataset }: { dataset: string } = $props();

  const query = createInfiniteQuery(() => queries.cases(dataset));

  // A link can name a case that is on a later page. It is then shown first.
  const linkedId = $derived(router.params.case ?? '');
  const isFurtherOn = $derived(!!linkedId && query.hasNextPage && !query.data?.some(({ id }) => id === linkedId));
  const linked = createQuery(() => ({ ...queries.devCase(dataset, linkedId), enabled: isFurtherOn }));
</script>

<Card title="Dev cases" flush>
  {#snippet actions()}
    <Opener label="Add case" icon={Plus} needs="edit">
      {#snippet dialog(onclose)}<CaseDialog {dataset} {onclose} />{/snippet}
    </Opener>
  {/snippet}
  <List {query}>
    {#snippet children(cases)}
      <ul>
        {#each isFurtherOn && linked.data ? [linked.data, ...cases] : cases as devCase (devCase.id)}
          <Disclosure param="case" value={devCase.id}>
            {#snippet summary()}
              <CaseLine caseId={devCase.id} preview={previewOf(devCase.input)} tags={devCase.tags} />
              <span class="muted">{Object.keys(devCase.expect).map(checkLabel).join(', ')}</span>
            {/snippet}
            <CaseView {dataset} {devCase} />
          </Disclosure>
        {/each}
      </ul>
    {/snippet}
    {#snippet empty()}
      <Empty icon={Star} title="No dev cases yet">
        Promote a trace that a user disliked, or add a case of your own. Held-out cases are counted but never listed.
        {#snippet action()}<Button href={links.review()}>Open the review queue</Button>{/snippet}
      </Empty>
    {/snippet}
  </List>
</Card>
