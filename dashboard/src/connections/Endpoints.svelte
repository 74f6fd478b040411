<script lang="ts">
  import Plus from '@lucide/svelte/icons/plus';
  import Webhook from '@lucide/svelte/icons/webhook';
  import { createQuery } from '@tanstack/svelte-query';
  import Empty from '../ui/Empty.svelte';
  import ListCard from '../ui/ListCard.svelte';
  import Opener from '../ui/Opener.svelte';
  import RowActions from '../ui/RowActions.svelte';
  import { connectionCommands, connectionQueries } from './api.ts';
  import EndpointDialog from './EndpointDialog.svelte';
  import { rateText } from './forms.ts';

  const query = createQuery(connectionQueries.endpoints);
</script>

<ListCard label="Endpoints" note="Your own app, asked over HTTP." {query} keyOf={(endpoint) => endpoint.name}>
  {#snippet actions()}
    <Opener label="New endpoint" icon={Plus} needs="admin">
      {#snippet dialog(onclose)}<EndpointDialog taken={query.data} {onclose} />{/snippet}
    </Opener>
  {/snippet}
  {#snippet head()}
    <th>Name</th><th class="wide-only number">Headers</th><th class="wide-only number">Timeout</th>
    <th class="wide-only number">At once</th><th class="wide-only">Rate limit</th>
    <th><span class="visually-hidden">Actions</span></th>
  {/snippet}
  {#snippet cells(endpoint)}
    <td class="main">
      <strong class="truncate" dir="auto">{endpoint.name}</strong>
      <span class="truncate muted" title={endpoint.url}>{endpoint.url}</span>
    </td>
    <td class="wide-only number" title={endpoint.headerNames.join(', ')}>{endpoint.headerNames.length}</td>
    <td class="wide-only number">{endpoint.timeoutSeconds} s</td>
    <td class="wide-only number">{endpoint.concurrency}</td>
    <td class={['wide-only', { muted: !endpoint.requestsPerMinute }]}>
      {rateText(endpoint.requestsPerMinute)}
    </td>
    <td class="number">
      <RowActions noun="endpoint" name={endpoint.name} remove={connectionCommands.deleteEndpoint}>
        {#snippet editor(onclose)}<EndpointDialog existing={endpoint} {onclose} />{/snippet}
        New runs cannot use this endpoint, and its secrets are deleted. Earlier results stay.
      </RowActions>
    </td>
  {/snippet}
  {#snippet empty()}
    <Empty icon={Webhook} title="No endpoints yet">
      Add one to test your whole app, with its retrieval and its tools.
    </Empty>
  {/snippet}
</ListCard>
