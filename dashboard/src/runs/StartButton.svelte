<script lang="ts">
  import Play from '@lucide/svelte/icons/play';
  import ShieldCheck from '@lucide/svelte/icons/shield-check';
  import Opener from '../ui/Opener.svelte';
  import StartDialog, { type StartProps } from './StartDialog.svelte';

  const BUTTONS = {
    run: { label: 'New run', icon: Play, needs: 'edit' },
    release: { label: 'New release check', icon: ShieldCheck, needs: 'release' },
  } as const;

  let { kind, preset, variant = 'primary' }: StartProps & { variant?: 'primary' | 'secondary' } = $props();
</script>

<Opener {...BUTTONS[kind]} {variant}>
  {#snippet dialog(onclose)}<StartDialog title={BUTTONS[kind].label} {kind} {preset} {onclose} />{/snippet}
</Opener>
