<!-- @component The judges that a result rests on, and how far each can be trusted. -->
<script lang="ts">
  import { links } from '../app/links.ts';
  import Badge from '../ui/Badge.svelte';
  import Card from '../ui/Card.svelte';
  import type { JudgeTrust } from './api.ts';
  import { trustLook } from './figures.ts';

  let { judges, note }: { judges: JudgeTrust[]; note?: string } = $props();
</script>

{#if judges.length}
  <Card title="Judges" {note}>
    {#each judges as trust (trust.name)}
      <div class="stack tight">
        <p class="row">
          <a class="truncate" href={links.judge(trust.name, { version: String(trust.version) })}>
            <strong dir="auto">{trust.name}</strong>, version {trust.version}
          </a>
          <Badge {...trustLook(trust)} />
        </p>
        <p class="note">{trust.summary}</p>
      </div>
    {/each}
  </Card>
{/if}
