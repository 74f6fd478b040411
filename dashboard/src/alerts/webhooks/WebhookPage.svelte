<script lang="ts">
  import Send from '@lucide/svelte/icons/send';
  import { createQuery } from '@tanstack/svelte-query';
  import { createAction } from '../../api/cache.ts';
  import { links } from '../../app/links.ts';
  import { router } from '../../app/router.svelte.ts';
  import { toasts } from '../../app/toasts.svelte.ts';
  import Button from '../../ui/Button.svelte';
  import Card from '../../ui/Card.svelte';
  import Facts from '../../ui/Facts.svelte';
  import FormDialog from '../../ui/FormDialog.svelte';
  import Loaded from '../../ui/Loaded.svelte';
  import Notice from '../../ui/Notice.svelte';
  import Opener from '../../ui/Opener.svelte';
  import Page from '../../ui/Page.svelte';
  import { webhookCommands, webhookQueries, type WebhookWithSecret } from './api.ts';
  import Deliveries from './Deliveries.svelte';
  import { describeFilter, FORMATS } from './looks.ts';
  import SecretCard from './SecretCard.svelte';
  import WebhookDialog from './WebhookDialog.svelte';

  let { id }: { id: string } = $props();

  const query = createQuery(() => webhookQueries.one(id));
  let rekeyed: WebhookWithSecret | undefined = $state.raw();

  const switching = createAction((enabled: boolean) => webhookCommands.change(id, { enabled }), toasts.error);
  const test = createAction(async () => {
    const error = (await webhookCommands.test(id)).attempts[0]?.error;
    toasts.show(error ? `The test failed. ${error}` : 'The test arrived.');
  }, toasts.error);
  const replaceSecret = async (): Promise<unknown> => (rekeyed = await webhookCommands.replaceSecret(id));

  async function remove(): Promise<void> {
    await webhookCommands.remove(id);
    router.go(links.webhooks());
  }
</script>

<Page title={query.data?.name ?? 'Webhook'} parent={{ label: 'Webhooks', href: links.webhooks() }}>
  {#snippet actions()}
    {#if query.data}
      <Opener label="Edit">
        {#snippet dialog(onclose)}<WebhookDialog existing={query.data} {onclose} />{/snippet}
      </Opener>
      <Button variant="primary" icon={Send} onclick={() => test.isPending || test.mutate()}>
        {test.isPending ? 'Sending…' : 'Send a test'}
      </Button>
    {/if}
  {/snippet}
  {#if rekeyed}<SecretCard webhook={rekeyed} ondone={() => (rekeyed = undefined)} />{/if}
  <Loaded {query}>
    {#snippet children(webhook)}
      {#if !webhook.enabled}<Notice tone="warning">It is off, so new alerts are not sent to it.</Notice>{/if}
      <Card>
        <Facts
          facts={[
            { label: 'Host', value: webhook.origin },
            { label: 'Format', value: FORMATS[webhook.format] },
            { label: 'Sends', value: describeFilter(webhook) },
          ]}
        />
        <div class="row">
          <Button onclick={() => switching.mutate(!webhook.enabled)}>Turn {webhook.enabled ? 'off' : 'on'}</Button>
          <Opener label="New secret">
            {#snippet dialog(onclose)}
              <FormDialog title="Replace the secret?" submitLabel="Replace secret" submit={replaceSecret} {onclose}>
                <p>For a day, each delivery is signed with both the old and the new one.</p>
              </FormDialog>
            {/snippet}
          </Opener>
          <Opener label="Remove" variant="ghost">
            {#snippet dialog(onclose)}
              <FormDialog
                title="Remove “{webhook.name}”?"
                submitLabel="Remove webhook"
                destructive
                submit={remove}
                {onclose}
              >
                <p>Its log is deleted, and deliveries that are waiting are never sent.</p>
              </FormDialog>
            {/snippet}
          </Opener>
        </div>
      </Card>
      <Deliveries webhookId={id} />
    {/snippet}
  </Loaded>
</Page>
