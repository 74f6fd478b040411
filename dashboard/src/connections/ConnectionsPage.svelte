<script lang="ts">
  import Page from '../ui/Page.svelte';
  import Endpoints from './Endpoints.svelte';
  import Providers from './Providers.svelte';
</script>

<Page
  title="Providers and endpoints"
  lead="What runs and release checks may call. Keys and headers are encrypted, and never shown again."
>
  <Providers />
  <Endpoints />
</Page>
