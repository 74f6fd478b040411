<script lang="ts">
  import { createAction } from '../api/cache.ts';
  import { links } from '../app/links.ts';
  import { session } from '../app/session.svelte.ts';
  import { toasts } from '../app/toasts.svelte.ts';
  import Text from '../content/Text.svelte';
  import Badge from '../ui/Badge.svelte';
  import Button from '../ui/Button.svelte';
  import Card from '../ui/Card.svelte';
  import Disclosure from '../ui/Disclosure.svelte';
  import Labelled from '../ui/Labelled.svelte';
  import Time from '../ui/Time.svelte';
  import { judgeCommands, type JudgeVersion } from './api.ts';
  import { criterionOf, KINDS } from './definition.ts';

  let { judge, versions }: { judge: JudgeVersion; versions: JudgeVersion[] } = $props();

  const restore = createAction(
    ({ kind, criterion, instructions, provider, model }: JudgeVersion) =>
      judgeCommands.save(judge.name, { kind, criterion: criterion ?? '', instructions, provider, model }),
    toasts.error,
  );
</script>

<Card title="Versions" note="Newest first. A version never changes, and keeps its own verdicts." flush>
  <ul>
    {#each versions as one (one.version)}
      {const isInUse = $derived(one.version === judge.version)}
      <Disclosure param="open" value={String(one.version)}>
        {#snippet summary()}
          <span class="row">
            <strong>Version {one.version}</strong>
            {#if isInUse}<Badge label="In use" tone="info" />{/if}
          </span>
          <span class="muted">
            {KINDS[one.kind].label} · {one.provider ? `${one.model} on ${one.provider}` : one.model} · {one.author},
            <Time value={one.createdAt} />
          </span>
        {/snippet}
        <Labelled label="Criterion"><Text text={criterionOf(one)} /></Labelled>
        {#if one.instructions}<Labelled label="Instructions"><Text text={one.instructions} /></Labelled>{/if}
        <div class="row">
          <Button href={links.judge(judge.name, { version: String(one.version) })}>See its agreement</Button>
          {#if !isInUse && one.criterion && session.can('edit')}
            <Button disabled={restore.isPending} onclick={() => restore.mutate(one)}>Use this version again</Button>
          {/if}
        </div>
      </Disclosure>
    {/each}
  </ul>
</Card>
