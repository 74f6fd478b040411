<script lang="ts">
  import Ban from '@lucide/svelte/icons/ban';
  import Plus from '@lucide/svelte/icons/plus';
  import Webhook from '@lucide/svelte/icons/webhook';
  import { createInfiniteQuery } from '@tanstack/svelte-query';
  import { links } from '../../app/links.ts';
  import Badge from '../../ui/Badge.svelte';
  import Card from '../../ui/Card.svelte';
  import Empty from '../../ui/Empty.svelte';
  import List from '../../ui/List.svelte';
  import Opener from '../../ui/Opener.svelte';
  import Page from '../../ui/Page.svelte';
  import Table from '../../ui/Table.svelte';
  import { webhookQueries, type WebhookWithSecret } from './api.ts';
  import { DELIVERY_LOOKS, describeFilter, FORMATS } from './looks.ts';
  import SecretCard from './SecretCard.svelte';
  import WebhookDialog from './WebhookDialog.svelte';

  const query = createInfiniteQuery(webhookQueries.list);
  let created: WebhookWithSecret | undefined = $state.raw();
</script>

<Page title="Webhooks" lead="Where alerts are sent. They hold names and counts, and never the text of a trace.">
  {#snippet actions()}
    <Opener label="New webhook" icon={Plus} variant="primary" needs="admin">
      {#snippet dialog(onclose)}<WebhookDialog {onclose} oncreated={(webhook) => (created = webhook)} />{/snippet}
    </Opener>
  {/snippet}
  <!-- Slack checks no signature. -->
  {#if created?.format === 'json'}<SecretCard webhook={created} ondone={() => (created = undefined)} />{/if}
  <Card flush>
    <List {query}>
      {#snippet children(webhooks)}
        <Table label="Webhooks">
          {#snippet head()}
            <th>Name and alerts</th><th class="wide-only">Host</th><th class="wide-only">Format</th><th>
              Last delivery
            </th>
          {/snippet}
          {#each webhooks as webhook (webhook.id)}
            <tr>
              <td class="main">
                <a class="row-link truncate" dir="auto" href={links.webhook(webhook.id)}>{webhook.name}</a>
                <span class="truncate muted">{describeFilter(webhook)}</span>
              </td>
              <td class="wide-only muted">{webhook.origin}</td>
              <td class="wide-only">{FORMATS[webhook.format]}</td>
              <td>
                {#if !webhook.enabled}<Badge label="Off" icon={Ban} />
                {:else if webhook.lastDelivery}<Badge {...DELIVERY_LOOKS[webhook.lastDelivery]} />
                {:else}<span class="muted">None yet</span>{/if}
              </td>
            </tr>
          {/each}
        </Table>
      {/snippet}
      {#snippet empty()}
        <Empty icon={Webhook} title="No webhooks yet">
          Add one to get alerts in Slack, or at a service of your own.
        </Empty>
      {/snippet}
    </List>
  </Card>
</Page>
