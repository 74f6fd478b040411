<script lang="ts">
  import { links } from '../../app/links.ts';
  import Page from '../../ui/Page.svelte';
  import PairwiseList from './PairwiseList.svelte';
</script>

<Page title="Pairwise comparisons" parent={{ label: 'Runs', href: links.runs() }}><PairwiseList /></Page>
