<script lang="ts">
  import { untrack } from 'svelte';
  import { cache } from '../api/cache.ts';
  import { links } from '../app/links.ts';
  import { router } from '../app/router.svelte.ts';
  import { toasts } from '../app/toasts.svelte.ts';
  import ProviderField from '../connections/ProviderField.svelte';
  import FormDialog from '../ui/FormDialog.svelte';
  import Notice from '../ui/Notice.svelte';
  import SelectField from '../ui/SelectField.svelte';
  import TextArea from '../ui/TextArea.svelte';
  import TextField from '../ui/TextField.svelte';
  import { judgeCommands, judgeQueries, type JudgeVersion } from './api.ts';
  import { KINDS } from './definition.ts';

  const KIND_OPTIONS = (['chat', 'probability'] as const).map((value) => ({ value, label: KINDS[value].label }));

  let { base, onclose }: { base?: JudgeVersion; onclose: () => void } = $props();

  const start = untrack(() => base);
  let typedName = $state('');
  let kind = $state(start?.kind ?? 'chat');
  let criterion = $state(start?.criterion ?? '');
  let instructions = $state(start?.instructions ?? '');
  let provider = $state(start?.provider ?? '');
  let model = $state(start?.model ?? '');

  async function submit(): Promise<void> {
    const name = start?.name ?? typedName.trim();
    if (!name) throw new Error('Give the judge a name.');
    // The same request creates and replaces, so a name that is taken would change that judge.
    const others = start ? [] : await cache.fetchQuery({ ...judgeQueries.named(), staleTime: 0 });
    if (others.some((judge) => judge.name === name))
      throw new Error(`There is already a judge called “${name}”. Choose another name.`);
    const { version } = await judgeCommands.save(name, {
      kind,
      criterion,
      instructions: instructions.trim() || null,
      provider: provider || null,
      model: model.trim(),
    });
    if (start) toasts.show(`Version ${version} is ${version === start.version ? 'still' : 'now'} in use.`);
    router.go(links.judge(name));
  }
</script>

<FormDialog
  title={start ? `Edit ${start.name}` : 'New judge'}
  submitLabel={start ? 'Save as a new version' : 'Create judge'}
  variant="sheet"
  {submit}
  {onclose}
>
  {#if start}
    <Notice tone="info">
      Any change makes a new version, which new runs use at once. It is not calibrated until it has judged the stored
      labels.
    </Notice>
  {:else}
    <TextField label="Name" hint="Cases name the judge by it." required maxlength={200} bind:value={typedName} />
  {/if}
  <TextArea
    label="Criterion"
    hint="One thing that a good answer does, and that a person could pass or fail."
    required
    rows={2}
    bind:value={criterion}
  />
  {#if start && criterion.trim() !== start.criterion}
    <Notice tone="warning">
      The stored labels answer the old criterion. If this one asks something else, create another judge.
    </Notice>
  {/if}
  <TextArea
    label="Instructions"
    hint="Optional. Guidance and examples for the model. People who label do not see them."
    rows={4}
    bind:value={instructions}
  />
  <SelectField label="Kind" hint={KINDS[kind].hint} options={KIND_OPTIONS} bind:value={kind} />
  <div class="columns fields">
    <ProviderField bind:value={provider} />
    <TextField label="Model" hint="As your provider names it." required bind:value={model} />
  </div>
</FormDialog>
