<!-- @component The way in through the OpenID provider, if the server has one. `children` gets the look for its own button. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import { withParams } from '../lib/url.ts';
  import Button from '../ui/Button.svelte';
  import { accessCommands } from './api.ts';
  import Divider from './Divider.svelte';

  let { destination, children }: { destination: string; children: Snippet<['primary' | 'secondary']> } = $props();

  let provider: string | null = $state(null);

  // Not in the shared cache, which is emptied as this page opens. If the server is away, the form says so.
  accessCommands.readSignInMethods().then(
    ({ oidc }) => (provider = oidc),
    () => undefined,
  );
</script>

{#if provider}
  <Button variant="primary" href={withParams('api/oidc-start', { next: destination.slice(1) })}>
    Continue with {provider}
  </Button>
  <Divider />
{/if}
{@render children(provider ? 'secondary' : 'primary')}
