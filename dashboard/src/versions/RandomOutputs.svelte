<script lang="ts">
  import Shuffle from '@lucide/svelte/icons/shuffle';
  import { createInfiniteQuery } from '@tanstack/svelte-query';
  import { router } from '../app/router.svelte.ts';
  import type { Params } from '../lib/url.ts';
  import TraceList from '../traces/TraceList.svelte';
  import Button from '../ui/Button.svelte';
  import { versionQueries } from './api.ts';

  let { scope }: { scope: Params } = $props();

  // Each day starts with a draw of its own, which stays put while someone goes back and forth to read it.
  const draw = $derived(Number(router.params.draw) || 0);
  const seed = $derived(`${new Date().toDateString()} ${draw}`);
  const query = createInfiniteQuery(() => versionQueries.randomTraces({ ...scope, seed }));
</script>

<div class="row apart">
  <p class="muted">Drawn at random, whatever their feedback. Open each and read it as its user did.</p>
  <Button icon={Shuffle} href={router.hrefWith({ draw: String(draw + 1) })}>Draw others</Button>
</div>
<TraceList {query} />
