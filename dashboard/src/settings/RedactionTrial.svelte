<script lang="ts">
  import { createQuery, keepPreviousData } from '@tanstack/svelte-query';
  import { queries } from '../api/queries.ts';
  import type { RedactionRules } from '../api/types.ts';
  import Bubble from '../content/Bubble.svelte';
  import Text from '../content/Text.svelte';
  import { createSettled } from '../lib/settled.svelte.ts';
  import Card from '../ui/Card.svelte';
  import Labelled from '../ui/Labelled.svelte';
  import Loaded from '../ui/Loaded.svelte';
  import TextArea from '../ui/TextArea.svelte';

  let { rules }: { rules: RedactionRules } = $props();
  let text = $state('I am kim@example.com, phone +1 202 555 0143. Order 48213 was charged to 4242 4242 4242 4242.');

  const trial = createSettled(() => ({ text, redaction: rules }));
  const query = createQuery(() => ({
    ...queries.redactionTrial(trial.current),
    placeholderData: keepPreviousData,
    gcTime: 0,
  }));
</script>

<Card title="Try it" note="With the rules as they stand here, saved or not. The text is not stored.">
  <TextArea label="Sample text" rows={4} maxlength={100_000} bind:value={text} />
  <Labelled label="Would be stored as">
    <Loaded {query}>{#snippet children(redacted)}<Bubble><Text text={redacted.text} /></Bubble>{/snippet}</Loaded>
  </Labelled>
</Card>
