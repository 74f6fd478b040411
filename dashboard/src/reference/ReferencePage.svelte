<!-- @component The OpenAPI document, to read. Like the document, it needs no sign-in. -->
<script lang="ts">
  import Search from '@lucide/svelte/icons/search';
  import { request } from '../api/client.ts';
  import { router } from '../app/router.svelte.ts';
  import Button from '../ui/Button.svelte';
  import Card from '../ui/Card.svelte';
  import Empty from '../ui/Empty.svelte';
  import Loaded from '../ui/Loaded.svelte';
  import Page from '../ui/Page.svelte';
  import TextField from '../ui/TextField.svelte';
  import { chaptersOf, type OpenApiDocument } from './document.ts';
  import RouteRow from './RouteRow.svelte';

  // Not in the shared cache, which is emptied when it turns out that nobody is signed in.
  let data: OpenApiDocument | undefined = $state.raw();
  let error: Error | null = $state.raw(null);

  async function refetch(): Promise<void> {
    error = null;
    try {
      data = await request<OpenApiDocument>('GET', '/openapi.json');
    } catch (failure) {
      error = failure as Error;
    }
  }

  void refetch().then(() =>
    requestAnimationFrame(() => document.querySelector('[aria-expanded=true]')?.scrollIntoView()),
  );

  const search = $derived(router.params.q ?? '');
</script>

<main>
  <Page title="API reference" parent={{ label: 'Goldtrace', href: router.href('/') }}>
    {#snippet actions()}<Button href="api/openapi.json" download>OpenAPI document</Button>{/snippet}
    <Loaded query={{ data, error, refetch }}>
      {#snippet children(described)}
        <p class="muted">{described.info.description}</p>
        <TextField
          label="Find a route"
          hideLabel
          type="search"
          placeholder="Find a route"
          bind:value={() => search, (q) => router.replace(router.hrefWith({ q }))}
        />
        {#each chaptersOf(described, search) as { name, routes } (name)}
          <Card title={name} flush>
            <ul>
              {#each routes as route (route.method + route.path)}<RouteRow {route} />{/each}
            </ul>
          </Card>
        {:else}
          <Empty icon={Search} title="No route matches">Try fewer words, or a part of its path.</Empty>
        {/each}
      {/snippet}
    </Loaded>
  </Page>
</main>

<style>
  main {
    max-width: 66rem;
    margin-inline: auto;
  }
</style>
