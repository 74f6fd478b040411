<script lang="ts">
  import KeyRound from '@lucide/svelte/icons/key-round';
  import Radio from '@lucide/svelte/icons/radio';
  import { createAction } from '../api/cache.ts';
  import { commands } from '../api/commands.ts';
  import { session } from '../app/session.svelte.ts';
  import Button from '../ui/Button.svelte';
  import Card from '../ui/Card.svelte';
  import Copyable from '../ui/Copyable.svelte';
  import Notice from '../ui/Notice.svelte';
  import Problem from '../ui/Problem.svelte';

  let key: string | undefined = $state();

  const createKey = createAction(async () => {
    ({ key } = await commands.createKey({ name: 'First trace', scope: 'ingest' }));
  });

  const bearer = $derived(`Bearer ${key ?? '$GOLDTRACE_API_KEY'}`);
  const variables = $derived(
    [
      `export OTEL_EXPORTER_OTLP_ENDPOINT=${new URL('.', location.href).href.slice(0, -1)}`,
      // The list is URL-encoded, and some exporters refuse a bare space.
      `export OTEL_EXPORTER_OTLP_HEADERS="Authorization=${bearer.replace(' ', '%20')}"`,
    ].join('\n'),
  );

  const curl = (route: string, body: string): string =>
    [
      `curl ${new URL(`api/${route}`, location.href).href}`,
      `-H "Authorization: ${bearer}"`,
      `-H 'Content-Type: application/json'`,
      `-d '${body}'`,
    ].join(' \\\n  ');

  const snippet = $derived(
    [
      curl(
        'traces',
        `{"traceId": "first-trace", "feature": "support", "promptVersion": "v1",
       "model": "gpt-4o-mini", "latencyMs": 640,
       "input": "How do I get a refund?", "output": "Please read our website."}`,
      ),
      curl('feedback', '{"traceId": "first-trace", "kind": "thumb", "value": "down", "comment": "No help."}'),
    ].join('\n\n'),
  );
</script>

<Card
  title="Send your first trace"
  note="Paste this into a terminal. It records one answer, and a thumbs-down for you to review."
>
  {#snippet actions()}
    {#if session.can('admin') && !key}
      <Button variant="primary" icon={KeyRound} disabled={createKey.isPending} onclick={() => createKey.mutate()}>
        Fill in a new key
      </Button>
    {/if}
  {/snippet}
  <Problem message={createKey.error?.message} />
  <Copyable text={snippet} label="Copy the commands" />
  <p>An app that has OpenTelemetry needs only these two variables, with an exporter that uses HTTP.</p>
  <Copyable text={variables} label="Copy the variables" />
  <p class="note">
    {#if key}
      Keep this ingest key for your app. It will not be shown again.
    {:else}
      Set <code>GOLDTRACE_API_KEY</code> to an ingest key of this project. The server prints one when it first starts.
    {/if}
  </p>
  <Notice tone="info" icon={Radio}>Waiting for a trace. This page changes by itself when one arrives.</Notice>
</Card>
