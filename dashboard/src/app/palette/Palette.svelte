<script lang="ts">
  import Search from '@lucide/svelte/icons/search';
  import X from '@lucide/svelte/icons/x';
  import Button from '../../ui/Button.svelte';
  import Dialog from '../../ui/Dialog.svelte';
  import Problem from '../../ui/Problem.svelte';
  import type { Command } from './commands.ts';
  import { createSearch } from './search.svelte.ts';

  /** `early` was typed while this loaded. */
  let { early, onclose }: { early: string; onclose: () => void } = $props();
  const id = $props.id();

  let typed = $derived(early);
  let position = $state(0);

  const search = createSearch(() => typed.trim());
  const commands = $derived(search.groups.flatMap((group) => group.commands));
  const active = $derived(commands[position] ?? commands[0]);

  function choose(command: Command | undefined): void {
    onclose();
    command?.run();
  }

  function onkeydown(event: KeyboardEvent): void {
    const step = { ArrowDown: 1, ArrowUp: -1, Enter: 0 }[event.key];
    if (step === undefined || event.isComposing) return;
    event.preventDefault();
    if (step) position = (position + step + commands.length) % commands.length;
    else choose(active);
  }

  const activeId = $derived(active && `${id}-${commands.indexOf(active)}`);
  $effect(() => document.getElementById(activeId ?? '')?.scrollIntoView({ block: 'nearest' }));
</script>

<Dialog title="Command palette" variant="bare" {onclose}>
  <div class="box">
    <Search size={16} />
    <input
      role="combobox"
      aria-label="Search or run a command"
      aria-expanded="true"
      aria-autocomplete="list"
      aria-controls={id}
      aria-activedescendant={activeId}
      placeholder="Search, or paste a trace id"
      autocomplete="off"
      spellcheck="false"
      dir="auto"
      maxlength="128"
      bind:value={typed}
      oninput={() => (position = 0)}
      {onkeydown}
    />
    <Button variant="ghost" icon={X} label="Close" onclick={onclose} />
  </div>
  <div {id} class="results" role="listbox" aria-label="Results">
    {#each search.groups as group (group.title)}
      <div role="group" aria-label={group.title}>
        <p class="caption" aria-hidden="true">{group.title}</p>
        {#each group.commands as command, row (row)}
          {const index = $derived(commands.indexOf(command))}
          <button
            id="{id}-{index}"
            role="option"
            tabindex="-1"
            aria-selected={command === active}
            onpointermove={() => (position = index)}
            onclick={() => choose(command)}
          >
            <command.icon size={15} />
            <span class="label truncate" dir="auto">{command.label}</span>
            {#if command.note}<span class="caption truncate">{command.note}</span>{/if}
            {#each command.keys ?? [] as key (key)}<kbd aria-hidden="true">{key}</kbd>{/each}
          </button>
        {/each}
      </div>
    {/each}
  </div>
  <Problem message={search.error?.message} />
</Dialog>

<style>
  .box {
    display: flex;
    align-items: center;
    padding: var(--space-2) var(--space-2) var(--space-2) var(--space-4);
    border-bottom: var(--border);
    color: var(--color-text-muted);
  }
  input,
  input:focus-visible {
    border: 0;
    outline: none;
    box-shadow: none;
    color: var(--color-text);
    font-size: 1rem;
  }
  .results {
    max-height: 26rem;
    padding: var(--space-1) var(--space-2) var(--space-2);
    overflow-y: auto;
    scroll-padding-block: var(--space-7) var(--space-2);
  }
  p {
    padding: var(--space-2) var(--space-2) var(--space-1);
  }
  button {
    display: flex;
    align-items: center;
    gap: var(--space-1);
    width: 100%;
    height: calc(var(--control-height) + 0.25rem);
    padding-inline: var(--space-2);
    border-radius: var(--radius-md);
    color: var(--color-text-muted);
  }
  [aria-selected='true'] {
    background: var(--color-pressed);
  }
  .label {
    flex: 1;
    padding-left: 0.4rem;
    color: var(--color-text);
  }
  button .caption {
    max-width: 30%;
  }
</style>
