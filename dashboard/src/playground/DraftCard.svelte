<script lang="ts">
  import Check from '@lucide/svelte/icons/check';
  import FlaskConical from '@lucide/svelte/icons/flask-conical';
  import Save from '@lucide/svelte/icons/save';
  import X from '@lucide/svelte/icons/x';
  import { links } from '../app/links.ts';
  import { stringifyJson } from '../lib/json.ts';
  import { fromForm, type Prompt } from '../prompts/prompt-form.ts';
  import PromptFields from '../prompts/PromptFields.svelte';
  import RunDialog from '../runs/RunDialog.svelte';
  import StartButton from '../runs/StartButton.svelte';
  import Button from '../ui/Button.svelte';
  import Card from '../ui/Card.svelte';
  import Notice from '../ui/Notice.svelte';
  import Problem from '../ui/Problem.svelte';
  import type { Bench, Draft } from './bench.svelte.ts';
  import SaveDialog from './SaveDialog.svelte';

  let { bench, draft, dataset }: { bench: Bench; draft: Draft; dataset?: string } = $props();
  let open: { dialog: 'save' | 'run'; prompt: Prompt } | undefined = $state.raw();
  let problem = $state('');

  const saved = $derived(draft.saved?.as === stringifyJson(draft.form) ? draft.saved : undefined);
  const onclose = (): void => (open = undefined);

  function show(dialog: 'save' | 'run'): void {
    try {
      const prompt = fromForm(draft.form);
      problem = prompt.messages.length ? '' : 'Write a message first.';
      if (!problem) open = { dialog, prompt };
    } catch (error) {
      problem = (error as Error).message;
    }
  }

  function onsaved(name: string, version: string): void {
    bench.name = name;
    draft.saved = { name, version, as: stringifyJson(draft.form) };
  }
</script>

<Card title="Draft {draft.letter}">
  {#snippet actions()}
    {#if bench.drafts.length > 1}
      <Button variant="ghost" icon={X} label="Remove draft {draft.letter}" onclick={() => bench.remove(draft)} />
    {/if}
  {/snippet}
  <PromptFields bind:form={draft.form} />
  <Problem message={problem} />
  {#if saved}
    {const preset = $derived({ dataset, prompt: saved.name, version: saved.version })}
    <Notice tone="success" icon={Check}>
      Saved as <a href={links.prompt(saved.name, saved.version)}>{saved.name} {saved.version}</a>.
    </Notice>
    <div class="row">
      <StartButton kind="run" variant="secondary" {preset} />
      <StartButton kind="release" variant="secondary" {preset} />
    </div>
  {:else}
    <div class="row">
      <Button icon={Save} aria-haspopup="dialog" onclick={() => show('save')}>Save as version</Button>
      <Button icon={FlaskConical} aria-haspopup="dialog" onclick={() => show('run')}>Run on dev split</Button>
    </div>
  {/if}
  {#if open?.dialog === 'save'}
    <SaveDialog prompt={open.prompt} name={bench.name} {onsaved} {onclose} />
  {:else if open}
    <RunDialog
      preset={{ dataset }}
      draft={{ kind: 'draft', prompt: bench.name ?? undefined, draft: open.prompt }}
      {onclose}
    />
  {/if}
</Card>
