<script lang="ts">
  import { createQuery } from '@tanstack/svelte-query';
  import { links } from '../app/links.ts';
  import Card from '../ui/Card.svelte';
  import Loaded from '../ui/Loaded.svelte';
  import Page from '../ui/Page.svelte';
  import AlertRows from './AlertRows.svelte';
  import { alertQueries } from './api.ts';

  let { id }: { id: string } = $props();

  const query = createQuery(() => alertQueries.one(id));
</script>

<Page title="Alert" parent={{ label: 'Alerts', href: links.alerts() }}>
  <Card flush>
    <Loaded {query}>{#snippet children(alert)}<AlertRows alerts={[alert]} />{/snippet}</Loaded>
  </Card>
</Page>
