<!-- @component Whether the last prompt change hurt, in a sentence. -->
<script lang="ts">
  import ArrowDown from '@lucide/svelte/icons/arrow-down';
  import ArrowUp from '@lucide/svelte/icons/arrow-up';
  import { createInfiniteQuery } from '@tanstack/svelte-query';
  import { links } from '../app/links.ts';
  import Button from '../ui/Button.svelte';
  import Loaded from '../ui/Loaded.svelte';
  import Time from '../ui/Time.svelte';
  import { versionQueries } from '../versions/api.ts';
  import { trendOf } from '../versions/measures.ts';
  import { answerOf } from './answer.ts';
  import type { VersionChange } from './api.ts';

  let { change, environment }: { change: VersionChange | null; environment: string | undefined } = $props();

  const scope = $derived({ feature: change?.feature, environment });
  const query = createInfiniteQuery(() => ({
    ...versionQueries.comparison({ ...scope, version: change?.promptVersion }),
    enabled: change !== null,
    refetchInterval: 5 * 60_000,
  }));
  const answer = $derived(change && query.data?.[0] && answerOf(query.data[0]));
</script>

<section aria-labelledby="last-change" class="stack tight" data-tone={answer?.tone ?? 'neutral'}>
  <div class="row apart">
    <h2 id="last-change" class="caption">Did the last prompt change hurt?</h2>
    {#if change}<p class="caption"><bdi>{change.feature}</bdi> changed on <Time value={change.at} /></p>{/if}
  </div>
  {#if !change}
    <p class="answer"><span><strong>No prompt has changed yet.</strong></span></p>
    <p class="note">When a feature's traces name a second <code>promptVersion</code>, it is compared with the first.</p>
  {:else}
    {const { feature, promptVersion } = $derived(change)}
    <Loaded {query}>
      {#if answer}
        <p class="answer">
          <span class="glyph"><answer.icon size={20} /></span>
          <span><strong>{answer.label}</strong> {answer.sentence}</span>
        </p>
        <div class="row apart">
          <ul class="row note">
            {#each answer.evidence as { label, figure, unit, filters } (label)}
              {const trend = $derived(trendOf(figure))}
              {#if figure.change !== null}
                <li data-tone={trend && (trend === 'higher' ? 'danger' : 'success')}>
                  {#if trend === 'higher'}<ArrowUp size={14} />{:else if trend}<ArrowDown size={14} />{/if}
                  <a href={links.traces({ ...scope, promptVersion, ...filters })}>
                    {label} <strong>{unit.formatChange(figure.change)}{unit.changeUnit}</strong>
                  </a>
                </li>
              {/if}
            {/each}
          </ul>
          <Button href={links.feature(feature, { version: promptVersion, environment })}>Compare the versions</Button>
        </div>
      {/if}
    </Loaded>
  {/if}
</section>

<style>
  section {
    padding: var(--space-3) var(--space-4);
    border: 1px solid color-mix(in srgb, var(--tone) 22%, transparent);
    border-radius: var(--radius-lg);
    background: color-mix(in srgb, var(--tone-soft) 55%, var(--color-surface));
  }
  .answer {
    display: flex;
    gap: var(--space-2);
    font-size: var(--text-lg);
    letter-spacing: -0.01em;
    overflow-wrap: anywhere;
  }
  .glyph {
    display: flex;
    align-items: center;
    height: 1lh;
  }
  .glyph,
  .answer strong {
    color: var(--tone);
  }
  ul {
    flex: 1 1 18rem;
    gap: var(--space-1) var(--space-4);
  }
  li {
    display: flex;
    align-items: center;
    gap: 2px;
    color: var(--tone);
  }
  li a {
    color: var(--color-text);
  }
  li a:not(:hover) {
    text-decoration: none;
  }
</style>
