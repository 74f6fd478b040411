<script lang="ts">
  import Plus from '@lucide/svelte/icons/plus';
  import X from '@lucide/svelte/icons/x';
  import { untrack } from 'svelte';
  import { createAction } from '../api/cache.ts';
  import { commands } from '../api/commands.ts';
  import type { RedactionRules } from '../api/types.ts';
  import { toasts } from '../app/toasts.svelte.ts';
  import Button from '../ui/Button.svelte';
  import Card from '../ui/Card.svelte';
  import Checkbox from '../ui/Checkbox.svelte';
  import Problem from '../ui/Problem.svelte';
  import TextArea from '../ui/TextArea.svelte';
  import TextField from '../ui/TextField.svelte';
  import RedactionTrial from './RedactionTrial.svelte';

  type Kind = RedactionRules['off'][number];

  const KINDS: Record<Kind, { label: string; hint: string }> = {
    email: { label: 'Email addresses', hint: 'Found by their form.' },
    phone: { label: 'Phone numbers', hint: 'With a country code, or after a word such as “phone”.' },
    card: { label: 'Card numbers', hint: 'Those that pass the Luhn check.' },
    iban: { label: 'IBANs', hint: 'Those with a valid checksum.' },
    secret: { label: 'Secrets', hint: 'API keys, tokens, private keys and passwords.' },
  };

  let { saved }: { saved: RedactionRules } = $props();

  const initial = untrack(() => saved);
  const kinds = $state((Object.keys(KINDS) as Kind[]).map((kind) => ({ kind, on: !initial.off.includes(kind) })));
  const patterns = $state(structuredClone(initial.patterns));
  let allowed = $state(initial.allow.join('\n'));

  const rules: RedactionRules = $derived({
    off: kinds.filter(({ on }) => !on).map(({ kind }) => kind),
    patterns: patterns.map(({ name, pattern }) => ({ name: name.trim(), pattern })),
    allow: allowed.split('\n').flatMap((line) => line.trim() || []),
  });
  const textOf = ({ off, patterns: own, allow }: RedactionRules): string =>
    JSON.stringify([off.toSorted(), own, allow]);
  const changed = $derived(textOf(rules) !== textOf(saved));

  const save = createAction(async () => {
    await commands.changeSettings({ redaction: rules, expected: { redaction: saved } });
    toasts.show('Redaction saved.');
  });

  function onsubmit(event: SubmitEvent): void {
    event.preventDefault();
    save.mutate();
  }
</script>

<div class="columns" style:--column-width="26rem">
  <form class="stack" {onsubmit}>
    <Card title="Built-in kinds" note="A kind that is switched off is stored as it was sent.">
      <div class="stack tight">
        {#each kinds as choice (choice.kind)}<Checkbox {...KINDS[choice.kind]} bind:checked={choice.on} />{/each}
      </div>
    </Card>
    <Card title="Your own patterns" note="Regular expressions, without lookaround or backreferences.">
      {#each patterns as own, index (own)}
        <div class="pattern">
          <TextField label="Name" placeholder="member" required bind:value={own.name} />
          <TextField
            label="Pattern"
            placeholder="MB-\d+"
            dir="ltr"
            spellcheck={false}
            required
            bind:value={own.pattern}
          />
          <Button variant="ghost" icon={X} label="Remove this pattern" onclick={() => patterns.splice(index, 1)} />
        </div>
      {/each}
      <div><Button icon={Plus} onclick={() => patterns.push({ name: '', pattern: '' })}>Add a pattern</Button></div>
    </Card>
    <Card title="Exceptions" note="Your public addresses and numbers, which are never redacted.">
      <TextArea
        label="Allowed values"
        hint="One a line. “@example.com” allows a whole domain."
        rows={2}
        code
        bind:value={allowed}
      />
    </Card>
    <Problem message={save.error?.message} />
    <div class="row">
      <Button type="submit" variant="primary" disabled={!changed || save.isPending}>Save</Button>
      {#if changed}<span class="note">Not saved yet.</span>{/if}
    </div>
  </form>
  <RedactionTrial rules={{ ...rules, patterns: rules.patterns.filter(({ name, pattern }) => name && pattern) }} />
</div>

<style>
  .columns {
    align-items: start;
  }
  .pattern {
    display: grid;
    grid-template-columns: minmax(0, 1fr) minmax(0, 2fr) auto;
    align-items: end;
    gap: var(--space-2);
  }
</style>
