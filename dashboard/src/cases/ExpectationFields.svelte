<script lang="ts">
  import JudgeChoices from '../judges/JudgeChoices.svelte';
  import TextArea from '../ui/TextArea.svelte';
  import TextField from '../ui/TextField.svelte';
  import { EXPECTATION_LABELS as LABELS, type ExpectationTexts } from './expectations.ts';
  import RubricText from './RubricText.svelte';

  interface Props {
    texts: ExpectationTexts;
    /** Offers the check on retrieved documents, which only an app that retrieves can pass. */
    retrieval: boolean;
    rubric?: boolean;
  }

  let { texts = $bindable(), retrieval, rubric = true }: Props = $props();
</script>

<div class="columns fields">
  <TextArea label={LABELS.mustInclude} data-key="e" placeholder="One phrase a line" bind:value={texts.mustInclude} />
  <TextArea label={LABELS.mustExclude} data-key="x" placeholder="One phrase a line" bind:value={texts.mustExclude} />
</div>
<div class="columns fields">
  <TextField label={LABELS.expectedCategory} placeholder="In a JSON answer" bind:value={texts.expectedCategory} />
  <TextField label={LABELS.maxWords} type="number" min="0" placeholder="None" bind:value={texts.maxWords} />
</div>
{#if retrieval}
  <TextArea label={LABELS.mustRetrieve} placeholder="One document id a line" bind:value={texts.mustRetrieve} />
{/if}
<JudgeChoices bind:names={texts.judges} />
{#if rubric}
  <RubricText bind:value={texts.rubric} />
{/if}
