<script lang="ts">
  import Ban from '@lucide/svelte/icons/ban';
  import Webhook from '@lucide/svelte/icons/webhook';
  import { createInfiniteQuery } from '@tanstack/svelte-query';
  import { links } from '../../app/links.ts';
  import Badge from '../../ui/Badge.svelte';
  import Empty from '../../ui/Empty.svelte';
  import ListPage from '../../ui/ListPage.svelte';
  import { webhookQueries, type WebhookWithSecret } from './api.ts';
  import { DELIVERY_LOOKS, describeFilter, FORMATS } from './looks.ts';
  import SecretCard from './SecretCard.svelte';
  import WebhookDialog from './WebhookDialog.svelte';

  const query = createInfiniteQuery(webhookQueries.list);
  let created: WebhookWithSecret | undefined = $state.raw();
</script>

<ListPage
  title="Webhooks"
  lead="Where alerts are sent. They hold names and counts, and never the text of a trace."
  adds="New webhook"
  needs="admin"
  {query}
  keyOf={(webhook) => webhook.id}
>
  {#snippet dialog(onclose)}<WebhookDialog {onclose} oncreated={(webhook) => (created = webhook)} />{/snippet}
  <!-- Slack checks no signature. -->
  {#if created?.format === 'json'}<SecretCard webhook={created} ondone={() => (created = undefined)} />{/if}
  {#snippet head()}
    <th>Name and alerts</th><th class="wide-only">Host</th><th class="wide-only">Format</th><th> Last delivery </th>
  {/snippet}
  {#snippet cells(webhook)}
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
  {/snippet}
  {#snippet empty()}
    <Empty icon={Webhook} title="No webhooks yet">Add one to get alerts in Slack, or at a service of your own.</Empty>
  {/snippet}
</ListPage>
