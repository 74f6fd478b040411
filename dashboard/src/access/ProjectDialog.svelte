<script lang="ts">
  import { untrack } from 'svelte';
  import FormDialog from '../ui/FormDialog.svelte';
  import TextField from '../ui/TextField.svelte';

  interface Props {
    title: string;
    submitLabel: string;
    hint: string;
    initial?: string;
    save: (name: string) => Promise<void>;
    onclose: () => void;
  }

  let { hint, initial = '', save, ...dialog }: Props = $props();
  let name = $state(untrack(() => initial));
</script>

<FormDialog {...dialog} disabled={!name.trim()} submit={() => save(name.trim())}>
  <TextField label="Name" {hint} required maxlength={200} bind:value={name} />
</FormDialog>
