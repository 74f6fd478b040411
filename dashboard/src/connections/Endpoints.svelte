<script lang="ts">
  import Plus from '@lucide/svelte/icons/plus';
  import Webhook from '@lucide/svelte/icons/webhook';
  import { createQuery } from '@tanstack/svelte-query';
  import Card from '../ui/Card.svelte';
  import Empty from '../ui/Empty.svelte';
  import List from '../ui/List.svelte';
  import Opener from '../ui/Opener.svelte';
  import Table from '../ui/Table.svelte';
  import { connectionCommands, connectionQueries } from './api.ts';
  import EndpointDialog from './EndpointDialog.svelte';
  import { rateText } from './forms.ts';
  import RowActions from './RowActions.svelte';

  const query = createQuery(connectionQueries.endpoints);
</script>

<Card title="Endpoints" note="Your own app, asked over HTTP." flush>
  {#snippet actions()}
    <Opener label="New endpoint" icon={Plus} needs="admin">
      {#snippet dialog(onclose)}<EndpointDialog taken={query.data} {onclose} />{/snippet}
    </Opener>
  {/snippet}
  <List {query}>
    {#snippet children(endpoints)}
      <Table label="Endpoints">
        {#snippet head()}
          <th>Name</th><th class="wide-only number">Headers</th><th class="wide-only number">Timeout</th>
          <th class="wide-only number">At once</th><th class="wide-only">Rate limit</th>
          <th><span class="visually-hidden">Actions</span></th>
        {/snippet}
        {#each endpoints as endpoint (endpoint.name)}
          <tr>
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
              </RowActions>
            </td>
          </tr>
        {/each}
      </Table>
    {/snippet}
    {#snippet empty()}
      <Empty icon={Webhook} title="No endpoints yet">
        Add one to test your whole app, with its retrieval and its tools.
      </Empty>
    {/snippet}
  </List>
</Card>
