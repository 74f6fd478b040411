<!-- @component The answer that the drafts should improve on. -->
<script lang="ts">
  import { links } from '../app/links.ts';
  import { describeExpectations } from '../cases/changes.ts';
  import Card from '../ui/Card.svelte';
  import Facts from '../ui/Facts.svelte';
  import Labelled from '../ui/Labelled.svelte';
  import Answer from './Answer.svelte';
  import type { PlaygroundSource, SourceQuery } from './api.ts';
  import Outcome from './Outcome.svelte';

  let { asked, source }: { asked: SourceQuery; source: PlaygroundSource } = $props();

  const { original, expect } = $derived(source);
  const expectations = $derived(expect ? describeExpectations(expect) : []);
  // No judge is asked about a known failure, so its other checks cannot make it a pass.
  const isGraded = $derived(original && (original.latencyMs !== null || original.checks.some(({ passed }) => !passed)));
</script>

<Card title={original || !expect ? 'Original' : 'Expected'}>
  {#snippet actions()}{#if original && isGraded}<Outcome answer={original} />{/if}{/snippet}
  {#if original}
    <Answer answer={original} />
    {#if original.output === null && !original.problem}<p class="note">No answer was recorded.</p>{/if}
  {:else if !asked.case}
    <p class="note">
      To compare with a real answer, open one of your <a href={links.traces()}>traces</a> in the playground, or use a dev
      case.
    </p>
  {:else if !expectations.length}
    <p class="note">This case expects nothing of its own.</p>
  {/if}
  {#if expectations.length && original}<Labelled label="The case expects">
      <Facts facts={expectations} />
    </Labelled>{:else if expectations.length}<Facts facts={expectations} />{/if}
</Card>
