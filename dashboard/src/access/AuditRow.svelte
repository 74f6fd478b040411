<script lang="ts">
  import { router } from '../app/router.svelte.ts';
  import { formatExactTime } from '../lib/format.ts';
  import Disclosure from '../ui/Disclosure.svelte';
  import Facts from '../ui/Facts.svelte';
  import Time from '../ui/Time.svelte';
  import type { AuditEntry } from './api.ts';
  import { detailsOf, titleOf } from './audit.ts';

  let { entry }: { entry: AuditEntry } = $props();

  const details = $derived(detailsOf(entry));
  const gist = $derived(
    details
      .filter(({ label }) => label !== 'id')
      // Lists and objects wait for the row to be opened.
      .map(({ label, value }) => ({ label, value: /^[[{]/.test(value) ? '…' : value }))
      .map(({ label, value }) => (label === 'name' ? value : `${label} ${value.slice(0, 100)}`))
      .join(' · '),
  );
</script>

<Disclosure param="entry" value={String(entry.id)}>
  {#snippet summary()}
    <span class="line">
      <span class="truncate"><strong>{titleOf(entry.action)}</strong> <bdi class="muted">{gist}</bdi></span>
      <span class="note"><Time value={entry.at} /></span>
      <bdi class="truncate note">{entry.actor}</bdi>
    </span>
  {/snippet}
  <Facts
    facts={[
      { label: 'By', value: entry.actor, href: router.hrefWith({ actor: entry.actor }) },
      { label: 'At', value: formatExactTime(entry.at) },
      ...details.map(({ label, value }) => ({ label: titleOf(label), value })),
    ]}
  />
</Disclosure>

<style>
  .line {
    display: grid;
    flex: 1;
    grid-template-columns: minmax(0, 1fr) max-content;
    align-items: baseline;
    gap: 0 var(--space-4);
    min-width: 0;
  }
  strong {
    margin-right: var(--space-1);
    font-weight: var(--weight-medium);
  }
</style>
