<!-- @component A form that ends in a session. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import { cache, createAction } from '../api/cache.ts';
  import type { Session } from '../api/types.ts';
  import { router } from '../app/router.svelte.ts';
  import { session } from '../app/session.svelte.ts';
  import Button from '../ui/Button.svelte';
  import Problem from '../ui/Problem.svelte';

  interface Props {
    submitLabel: string;
    variant?: 'primary' | 'secondary';
    /** Shown until the first try. */
    problem?: string;
    /** Without it, the page that was asked for opens. */
    destination?: string;
    submit: () => Promise<Session>;
    children: Snippet;
  }

  let { submitLabel, variant = 'primary', problem, destination, submit, children }: Props = $props();

  const action = createAction(async () => {
    const opened = await submit();
    // Someone else may have been signed in here.
    cache.getQueryCache().clear();
    session.current = opened;
    if (destination) router.replace(destination);
  });

  function onsubmit(event: SubmitEvent): void {
    event.preventDefault();
    action.mutate();
  }
</script>

<form class="stack" {onsubmit}>
  {@render children()}
  <Problem message={action.isIdle ? problem : action.error?.message} />
  <Button type="submit" {variant} disabled={action.isPending}>{submitLabel}</Button>
</form>
