<script lang="ts">
  import Badge from '../ui/Badge.svelte';
  import Disclosure from '../ui/Disclosure.svelte';
  import type { Tone } from '../ui/types.ts';
  import { parametersOf, type Route, schemaOf } from './document.ts';
  import Fields from './Fields.svelte';
  import { typeOf } from './fields.ts';

  const TONES: Record<string, Tone> = { GET: 'info', POST: 'success', DELETE: 'danger' };

  let { route }: { route: Route } = $props();

  const parts = $derived({
    Path: parametersOf(route, 'path'),
    Query: parametersOf(route, 'query'),
    Body: schemaOf(route.requestBody),
    Reply: schemaOf(Object.entries(route.responses).find(([status]) => status.startsWith('2'))?.[1]),
  });
</script>

<Disclosure param="route" value="{route.method} {route.path}">
  {#snippet summary()}
    <span class="line">
      <span><Badge label={route.method} tone={TONES[route.method] ?? 'warning'} /></span>
      <span class="row apart"><code>{route.path}</code><span class="note">{route.summary}</span></span>
    </span>
  {/snippet}
  <p class="note">
    {#if route['x-scopes']}
      <strong>Keys:</strong>
      {route['x-scopes'].join(', ')}. <strong>Roles:</strong>
      {route['x-roles']?.join(', ')}.
    {:else}
      It needs no key.
    {/if}
  </p>
  {#each Object.entries(parts) as [name, schema] (name)}
    {#if schema}
      <div class="stack tight">
        <h3>
          {name}
          {#if schema.type !== 'object'}<span class="caption">{typeOf(schema)}</span>{/if}
        </h3>
        <Fields {schema} marks={name === 'Reply' ? 'optional' : 'required'} />
      </div>
    {/if}
  {/each}
</Disclosure>

<style>
  .line {
    display: grid;
    flex: 1;
    grid-template-columns: 4.25rem minmax(0, 1fr);
    align-items: baseline;
    overflow-wrap: anywhere;
  }
  .row {
    row-gap: 0;
  }
</style>
