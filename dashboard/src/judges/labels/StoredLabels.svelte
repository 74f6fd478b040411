<script lang="ts">
  import Download from '@lucide/svelte/icons/download';
  import Tags from '@lucide/svelte/icons/tags';
  import Upload from '@lucide/svelte/icons/upload';
  import { createInfiniteQuery } from '@tanstack/svelte-query';
  import Text from '../../content/Text.svelte';
  import { plural } from '../../lib/format.ts';
  import Badge from '../../ui/Badge.svelte';
  import Button from '../../ui/Button.svelte';
  import Card from '../../ui/Card.svelte';
  import Disclosure from '../../ui/Disclosure.svelte';
  import Empty from '../../ui/Empty.svelte';
  import FormDialog from '../../ui/FormDialog.svelte';
  import Labelled from '../../ui/Labelled.svelte';
  import List from '../../ui/List.svelte';
  import Notice from '../../ui/Notice.svelte';
  import Opener from '../../ui/Opener.svelte';
  import Time from '../../ui/Time.svelte';
  import Material from '../Material.svelte';
  import { exportHref, LABEL_LOOKS, labelCommands, type LabelsImported, labelsOf, SELECTIONS } from './api.ts';
  import ImportDialog from './ImportDialog.svelte';

  const PREVIEW_CHARS = 200;

  let { name }: { name: string } = $props();
  let imported: LabelsImported | undefined = $state();

  const query = createInfiniteQuery(() => labelsOf(name));
</script>

{#if imported}
  <Notice tone="info" alert>
    Saved {plural(imported.labels, 'label')} on {plural(imported.outputs, 'output')}. {imported.notes.join(' ')}
  </Notice>
{/if}
<Card title="Labels" note="Every version is measured against these. Erasure does not reach an exported copy." flush>
  {#snippet actions()}
    <div class="row">
      <Opener label="Import" icon={Upload} needs="edit">
        {#snippet dialog(onclose)}<ImportDialog {name} onsaved={(saved) => (imported = saved)} {onclose} />{/snippet}
      </Opener>
      <Button icon={Download} download href={exportHref(name, 'csv')}>Export CSV</Button>
      <Button icon={Download} download href={exportHref(name, 'jsonl')}>Export JSONL</Button>
    </div>
  {/snippet}
  <List {query}>
    {#snippet children(items)}
      <ul>
        {#each items as item (`${item.id} ${item.labeller}`)}
          <Disclosure param="open" value="{item.id} {item.labeller}">
            {#snippet summary()}
              <span class="truncate" dir="auto">{item.output.slice(0, PREVIEW_CHARS) || '(empty)'}</span>
              <span class="truncate muted">{item.labeller}</span>
              {#if item.revisedFrom}<Badge label="Changed after the verdict" tone="warning" />{/if}
              <Badge {...LABEL_LOOKS[item.label]} />
            {/snippet}
            <Labelled label="Criterion"><Text text={item.criterion} lines={3} /></Labelled>
            <Material {item} />
            {#if item.comment}<Labelled label="Comment"><Text text={item.comment} /></Labelled>{/if}
            <div class="row apart">
              <p class="note">
                {SELECTIONS[item.selection]} · <Time value={item.createdAt} />{#if item.revisedFrom}<span>
                    · At first: {LABEL_LOOKS[item.revisedFrom].label}
                  </span>{/if}
              </p>
              <Opener label="Delete" variant="ghost" needs="admin">
                {#snippet dialog(onclose)}
                  <FormDialog
                    title="Delete this output?"
                    submitLabel="Delete output"
                    destructive
                    submit={() => labelCommands.remove(item.id)}
                    {onclose}
                  >
                    <p>
                      All its labels and verdicts go with it. Deleting what a judge gets wrong flatters the judge, so
                      this is logged.
                    </p>
                  </FormDialog>
                {/snippet}
              </Opener>
            </div>
          </Disclosure>
        {/each}
      </ul>
    {/snippet}
    {#snippet empty()}
      <Empty icon={Tags} title="No labels yet">Label outputs from runs and production, or import a file.</Empty>
    {/snippet}
  </List>
</Card>
