<script lang="ts">
  import { notesOf, type Schema, shapesOf, typeOf } from './fields.ts';
  import Fields from './Fields.svelte';

  /** In a request it matters what must be there, and in a reply what may be missing. */
  let { schema, marks }: { schema: Schema; marks: 'required' | 'optional' } = $props();
</script>

{#each shapesOf(schema) as { properties = { }, required = [] }, index (index)}
  {#if index}<p class="caption">or</p>{/if}
  <ul>
    {#each Object.entries(properties) as [name, field] (name)}
      {#snippet line()}
        <code>{name}</code>
        <span class="type">{typeOf(field)}</span>
        {#if required.includes(name) === (marks === 'required')}<span class="mark">{marks}</span>{/if}
        <span class="muted">{notesOf(field)}</span>
      {/snippet}
      <li>
        {#if shapesOf(field).length}
          <details open={name === 'items'}>
            <summary>{@render line()}</summary>
            <div class="stack tight"><Fields schema={field} {marks} /></div>
          </details>
        {:else}
          {@render line()}
        {/if}
      </li>
    {/each}
  </ul>
{/each}

<style>
  ul {
    border: var(--border);
    border-radius: var(--radius-md);
    font-size: var(--text-sm);
  }
  li {
    padding: var(--space-2) var(--space-3);
    overflow-wrap: anywhere;
  }
  li + li {
    border-top: var(--border);
  }
  summary {
    cursor: pointer;
  }
  div {
    margin-top: var(--space-2);
  }
  code {
    font-weight: var(--weight-strong);
  }
  span {
    margin-left: var(--space-2);
  }
  .type {
    color: var(--color-info);
  }
  .mark {
    color: var(--color-warning);
  }
</style>
