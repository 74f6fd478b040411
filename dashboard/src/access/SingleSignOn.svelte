<!-- @component The way in through the OpenID provider, if the server has one. `children` gets the look for its own button. -->
<script lang="ts">
  import { createQuery } from '@tanstack/svelte-query';
  import type { Snippet } from 'svelte';
  import { withParams } from '../lib/url.ts';
  import Button from '../ui/Button.svelte';
  import { accessQueries } from './api.ts';
  import Divider from './Divider.svelte';

  let { destination, children }: { destination: string; children: Snippet<['primary' | 'secondary']> } = $props();

  const methods = createQuery(accessQueries.signInMethods);
</script>

{#if methods.data?.oidc}
  <Button variant="primary" href={withParams('api/oidc-start', { next: destination.slice(1) })}>
    Continue with {methods.data.oidc}
  </Button>
  <Divider />
{/if}
{@render children(methods.data?.oidc ? 'secondary' : 'primary')}
