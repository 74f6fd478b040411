<script lang="ts">
  import ScrollText from '@lucide/svelte/icons/scroll-text';
  import X from '@lucide/svelte/icons/x';
  import { createInfiniteQuery } from '@tanstack/svelte-query';
  import { router } from '../app/router.svelte.ts';
  import Button from '../ui/Button.svelte';
  import Card from '../ui/Card.svelte';
  import Empty from '../ui/Empty.svelte';
  import List from '../ui/List.svelte';
  import Page from '../ui/Page.svelte';
  import SelectField from '../ui/SelectField.svelte';
  import { accessQueries } from './api.ts';
  import { TOPICS } from './audit.ts';
  import AuditRow from './AuditRow.svelte';

  const topic = $derived(router.params.topic ?? '');
  const actor = $derived(router.params.actor);
  const entries = createInfiniteQuery(() => accessQueries.auditLog({ subject: TOPICS[topic]?.subject, actor }));
</script>

<Page title="Audit log" lead="Who did what in this project, newest first. Entries cannot be changed or removed.">
  <div class="row">
    <SelectField
      label="Topic"
      hideLabel
      options={Object.entries(TOPICS).map(([value, { label }]) => ({ value, label }))}
      bind:value={() => topic, (next) => router.go(router.hrefWith({ topic: next, entry: undefined }))}
    />
    {#if actor}
      <span class="truncate muted">By <bdi>{actor}</bdi></span>
      <Button variant="ghost" icon={X} label="Show everyone" href={router.hrefWith({ actor: undefined })} />
    {/if}
  </div>

  <Card flush>
    <List query={entries}>
      {#snippet children(items)}
        <ul aria-label="Audit log">
          {#each items as entry (entry.id)}<AuditRow {entry} />{/each}
        </ul>
      {/snippet}
      {#snippet empty()}
        <Empty icon={ScrollText} title="Nothing of this kind has happened">
          Choose another topic, or see the whole log.
          {#snippet action()}<Button href={router.href(router.place.path)}>Show everything</Button>{/snippet}
        </Empty>
      {/snippet}
    </List>
  </Card>
</Page>
