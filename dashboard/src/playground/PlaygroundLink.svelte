<!-- @component Leads to the playground, for those who may run. -->
<script lang="ts">
  import SquarePen from '@lucide/svelte/icons/square-pen';
  import { links } from '../app/links.ts';
  import { session } from '../app/session.svelte.ts';
  import Button from '../ui/Button.svelte';
  import type { SourceQuery } from './api.ts';

  let { source, variant = 'secondary' }: { source: SourceQuery; variant?: 'primary' | 'secondary' } = $props();
</script>

{#if session.can('edit')}
  <Button {variant} icon={SquarePen} href={links.playground(source)}>Open in playground</Button>
{/if}
