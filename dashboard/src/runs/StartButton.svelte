<script lang="ts">
  import Play from '@lucide/svelte/icons/play';
  import ShieldCheck from '@lucide/svelte/icons/shield-check';
  import ReleaseCheckDialog from '../releases/ReleaseCheckDialog.svelte';
  import Opener from '../ui/Opener.svelte';
  import type { Preset } from './form/choices.svelte.ts';
  import RunDialog from './RunDialog.svelte';

  const KINDS = {
    run: { label: 'New run', icon: Play, needs: 'edit', Form: RunDialog },
    release: { label: 'New release check', icon: ShieldCheck, needs: 'release', Form: ReleaseCheckDialog },
  } as const;

  let {
    kind,
    preset,
    variant = 'primary',
  }: { kind: keyof typeof KINDS; preset?: Preset; variant?: 'primary' | 'secondary' } = $props();

  const { Form, ...button } = $derived(KINDS[kind]);
</script>

<Opener {...button} {variant}>
  {#snippet dialog(onclose)}<Form {preset} {onclose} />{/snippet}
</Opener>
