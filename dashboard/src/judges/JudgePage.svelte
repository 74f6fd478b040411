<script lang="ts">
  import Pencil from '@lucide/svelte/icons/pencil';
  import Tags from '@lucide/svelte/icons/tags';
  import { createQuery } from '@tanstack/svelte-query';
  import WatchButton from '../alerts/WatchButton.svelte';
  import { links } from '../app/links.ts';
  import { session } from '../app/session.svelte.ts';
  import Button from '../ui/Button.svelte';
  import Loaded from '../ui/Loaded.svelte';
  import Opener from '../ui/Opener.svelte';
  import Page from '../ui/Page.svelte';
  import { judgeQueries, RUBRIC } from './api.ts';
  import { criterionOf } from './definition.ts';
  import JudgeDialog from './JudgeDialog.svelte';
  import JudgeView from './JudgeView.svelte';

  let { id: name }: { id: string } = $props();

  const query = createQuery(() => judgeQueries.one(name));
</script>

<Page title={name} lead={query.data && criterionOf(query.data)} parent={{ label: 'Judges', href: links.judges() }}>
  {#snippet actions()}
    {#if query.data}<WatchButton subject="judge:{name}" />{/if}
    {#if query.data && session.can('edit')}
      {#if name !== RUBRIC}
        <Opener label="Edit" icon={Pencil}>
          {#snippet dialog(onclose)}<JudgeDialog base={query.data} {onclose} />{/snippet}
        </Opener>
      {/if}
      <Button variant="primary" icon={Tags} href={links.labelling({ judge: name })}>Label outputs</Button>
    {/if}
  {/snippet}
  <Loaded {query}>{#snippet children(judge)}<JudgeView {judge} />{/snippet}</Loaded>
</Page>
