<!-- @component What its monitor made of a trace. It shows nothing for one that was not checked. -->
<script lang="ts">
  import Radar from '@lucide/svelte/icons/radar';
  import { createQuery } from '@tanstack/svelte-query';
  import { links } from '../app/links.ts';
  import Checks from '../content/Checks.svelte';
  import Button from '../ui/Button.svelte';
  import Card from '../ui/Card.svelte';
  import Problem from '../ui/Problem.svelte';
  import { monitorQueries } from './api.ts';

  let { traceId, feature }: { traceId: string; feature: string } = $props();

  const query = createQuery(() => monitorQueries.ofTrace(traceId));
</script>

<Problem message={query.error?.message} retry={query.refetch} />
{#if query.data?.checks.length}
  <Card title="Checks">
    {#snippet actions()}<Button variant="ghost" icon={Radar} href={links.monitor(feature)}>
        Open monitor
      </Button>{/snippet}
    <Checks checks={query.data.checks} />
  </Card>
{/if}
