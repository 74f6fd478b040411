<script lang="ts">
  import Eye from '@lucide/svelte/icons/eye';
  import EyeOff from '@lucide/svelte/icons/eye-off';
  import { createQuery } from '@tanstack/svelte-query';
  import { createAction } from '../api/cache.ts';
  import { toasts } from '../app/toasts.svelte.ts';
  import Button from '../ui/Button.svelte';
  import { alertCommands, alertQueries } from './api.ts';

  let { subject, variant }: { subject: string; variant?: 'ghost' } = $props();

  const summary = createQuery(alertQueries.summary);
  const watching = $derived(summary.data?.watching.includes(subject));
  const toggle = createAction(() => alertCommands.watch(subject, !watching), toasts.error);
</script>

<Button
  {variant}
  icon={watching ? EyeOff : Eye}
  title={watching ? undefined : 'Puts its alerts first, and counts them in the menu'}
  onclick={() => toggle.mutate()}
>
  {watching ? 'Stop watching' : 'Watch'}
</Button>
