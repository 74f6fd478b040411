<script lang="ts">
  import { createQuery } from '@tanstack/svelte-query';
  import type { Snippet } from 'svelte';
  import { queries } from '../api/queries.ts';
  import type { SettingsView } from '../api/types.ts';
  import Loaded from '../ui/Loaded.svelte';
  import Page from '../ui/Page.svelte';

  let { title, lead, children }: { title: string; lead: string; children: Snippet<[SettingsView]> } = $props();

  const query = createQuery(queries.settings);
</script>

<Page {title} {lead}><Loaded {query} {children} /></Page>
