<script lang="ts">
  import Ban from '@lucide/svelte/icons/ban';
  import KeyRound from '@lucide/svelte/icons/key-round';
  import { createInfiniteQuery } from '@tanstack/svelte-query';
  import { commands } from '../api/commands.ts';
  import { queries } from '../api/queries.ts';
  import type { CreatedKey } from '../api/types.ts';
  import { router } from '../app/router.svelte.ts';
  import Badge from '../ui/Badge.svelte';
  import Button from '../ui/Button.svelte';
  import Empty from '../ui/Empty.svelte';
  import FormDialog from '../ui/FormDialog.svelte';
  import Opener from '../ui/Opener.svelte';
  import ListPage from '../ui/ListPage.svelte';
  import Time from '../ui/Time.svelte';
  import KeyCard from './KeyCard.svelte';
  import NewKeyDialog from './NewKeyDialog.svelte';

  const keys = createInfiniteQuery(queries.keys);
  let created: CreatedKey | undefined = $state.raw();
</script>

<ListPage
  title="API keys"
  lead="Each key belongs to this project and can do only what its scope allows."
  adds="New key"
  needs="admin"
  query={keys}
  keyOf={({ id }) => id}
>
  {#snippet dialog(onclose)}<NewKeyDialog {onclose} oncreated={(key) => (created = key)} />{/snippet}

  {#snippet links()}<Button href={router.href('/api-reference')}>API reference</Button>{/snippet}

  {#if created}
    <KeyCard title="Copy “{created.name}” now" key={created.key} ondone={() => (created = undefined)} />
  {/if}

  {#snippet head()}
    <th>Name</th><th>Scope</th><th class="wide-only">Starts with</th><th class="wide-only">Created</th>
    <th><span class="visually-hidden">Status</span></th>
  {/snippet}
  {#snippet cells(key)}
    <td class={['main', { muted: key.revokedAt }]}>
      <span class="truncate" dir="auto">{key.name}</span><span class="truncate note">
        Made by {key.createdBy}
      </span>
    </td>
    <td><Badge label={key.scope} /></td>
    <td class="wide-only"><code>{key.prefix}…</code></td>
    <td class="wide-only muted"><Time value={key.createdAt} /></td>
    <td class="number">
      {#if key.revokedAt}
        <Badge label="Revoked" icon={Ban} />
      {:else}
        <Opener label="Revoke" variant="ghost" needs="admin">
          {#snippet dialog(onclose)}
            <FormDialog
              title="Revoke “{key.name}”?"
              submitLabel="Revoke key"
              destructive
              submit={() => commands.revokeKey(key.id)}
              {onclose}
            >
              <p>Whatever uses this key loses access. This cannot be undone.</p>
            </FormDialog>
          {/snippet}
        </Opener>
      {/if}
    </td>
  {/snippet}
  {#snippet empty()}
    <Empty icon={KeyRound} title="No keys yet">Create an ingest key, so that your app can send traces.</Empty>
  {/snippet}
</ListPage>
