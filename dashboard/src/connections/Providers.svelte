<script lang="ts">
  import Cpu from '@lucide/svelte/icons/cpu';
  import Plus from '@lucide/svelte/icons/plus';
  import { createQuery } from '@tanstack/svelte-query';
  import Badge from '../ui/Badge.svelte';
  import Empty from '../ui/Empty.svelte';
  import ListCard from '../ui/ListCard.svelte';
  import Opener from '../ui/Opener.svelte';
  import RowActions from '../ui/RowActions.svelte';
  import { connectionCommands, connectionQueries } from './api.ts';
  import { KINDS, rateText } from './forms.ts';
  import ProviderDialog from './ProviderDialog.svelte';

  const query = createQuery(connectionQueries.providers);
  const own = $derived(query.data?.filter(({ builtIn }) => !builtIn) ?? []);
</script>

<ListCard
  label="Providers"
  note="They answer for prompts and judges."
  {query}
  keyOf={(provider) => provider.name ?? ''}
>
  {#snippet actions()}
    <Opener label="New provider" icon={Plus} needs="admin">
      {#snippet dialog(onclose)}<ProviderDialog taken={own} {onclose} />{/snippet}
    </Opener>
  {/snippet}
  {#snippet head()}
    <th>Name</th><th class="wide-only">Kind</th><th class="wide-only">Key</th>
    <th class="wide-only">Rate limit</th><th><span class="visually-hidden">Actions</span></th>
  {/snippet}
  {#snippet cells(provider)}
    <td class="main">
      <strong class="truncate" dir="auto">{provider.name ?? 'Default provider'}</strong>
      <span class="truncate muted" title={provider.baseUrl}>{provider.baseUrl}</span>
    </td>
    <td class="wide-only">{KINDS[provider.kind].label}</td>
    <td class={['wide-only', { muted: !provider.hasKey }]}>{provider.hasKey ? 'Set' : 'None'}</td>
    <td class={['wide-only', { muted: !provider.requestsPerMinute }]}>
      {rateText(provider.requestsPerMinute)}
    </td>
    <td class="number">
      {#if provider.builtIn || provider.name === null}
        <Badge label="Set on the server" />
      {:else}
        <RowActions noun="provider" name={provider.name} remove={connectionCommands.deleteProvider}>
          {#snippet editor(onclose)}<ProviderDialog existing={provider} {onclose} />{/snippet}
          New runs cannot use this provider, and its secrets are deleted. Earlier results stay.
        </RowActions>
      {/if}
    </td>
  {/snippet}
  {#snippet empty()}
    <Empty icon={Cpu} title="No providers yet">
      Add one, or set <code>OPENAI_API_KEY</code> or <code>ANTHROPIC_API_KEY</code> where Goldtrace runs.
    </Empty>
  {/snippet}
</ListCard>
