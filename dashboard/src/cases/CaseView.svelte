<script lang="ts">
  import Pencil from '@lucide/svelte/icons/pencil';
  import { commands } from '../api/commands.ts';
  import type { DevCase } from '../api/types.ts';
  import { links } from '../app/links.ts';
  import Payload from '../content/Payload.svelte';
  import Button from '../ui/Button.svelte';
  import Facts from '../ui/Facts.svelte';
  import FormDialog from '../ui/FormDialog.svelte';
  import Labelled from '../ui/Labelled.svelte';
  import Opener from '../ui/Opener.svelte';
  import Time from '../ui/Time.svelte';
  import CaseDialog from './CaseDialog.svelte';
  import { checkLabel } from './expectations.ts';

  let { dataset, devCase }: { dataset: string; devCase: DevCase } = $props();

  const expectations = $derived(
    Object.entries(devCase.expect).map(([name, value]) => ({
      label: checkLabel(name),
      value: Array.isArray(value) ? value.map((phrase) => `“${phrase}”`).join(', ') : String(value),
    })),
  );
</script>

<div class="columns">
  <div class="stack">
    <Labelled label="Input"><Payload value={devCase.input} lines={8} /></Labelled>
    {#if devCase.variables}<Labelled label="Variables"><Payload value={devCase.variables} /></Labelled>{/if}
  </div>
  <div class="stack">
    <Labelled label="Expectations">
      {#if expectations.length}<Facts facts={expectations} />{:else}<p class="note">
          Only the dataset's output schema.
        </p>{/if}
    </Labelled>
    {#if devCase.knownFailure !== null}
      <Labelled label="Known failure"><Payload value={devCase.knownFailure} answer lines={6} /></Labelled>
    {/if}
  </div>
</div>
<div class="row apart">
  <p class="note">
    <code>{devCase.id}</code> · weight {devCase.weight} · {devCase.author}, <Time value={devCase.updatedAt} />
  </p>
  <div class="row">
    {#if devCase.sourceTraceId}<Button href={links.trace(devCase.sourceTraceId)}>Source trace</Button>{/if}
    <Opener label="Archive" variant="ghost" needs="edit">
      {#snippet dialog(onclose)}
        <FormDialog
          title="Archive this case?"
          submitLabel="Archive case"
          submit={() => commands.archiveCase(dataset, devCase.id)}
          {onclose}
        >
          <p>New runs and release checks leave it out. Earlier ones keep it.</p>
        </FormDialog>
      {/snippet}
    </Opener>
    <Opener label="Edit case" icon={Pencil} needs="edit">
      {#snippet dialog(onclose)}<CaseDialog {dataset} existing={devCase} {onclose} />{/snippet}
    </Opener>
  </div>
</div>
