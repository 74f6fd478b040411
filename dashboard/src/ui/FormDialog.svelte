<script lang="ts">
  import { createAction } from '../api/cache.ts';
  import Button from './Button.svelte';
  import Dialog, { type DialogProps } from './Dialog.svelte';
  import Pane from './Pane.svelte';
  import Problem from './Problem.svelte';

  interface Props extends DialogProps {
    submitLabel: string;
    disabled?: boolean;
    /** What it does cannot be undone. */
    destructive?: boolean;
    /** The dialog closes once this resolves, and shows the message of what it throws. */
    submit: () => Promise<unknown>;
  }

  let { submitLabel, disabled = false, destructive = false, submit, onclose, children, ...dialog }: Props = $props();

  const action = createAction(async () => {
    await submit();
    onclose();
  });

  function onsubmit(event: SubmitEvent): void {
    event.preventDefault();
    if (!action.isPending) action.mutate();
  }
</script>

<Dialog {...dialog} {onclose}>
  <form {onsubmit}>
    <Pane>
      {@render children()}
      {#snippet footer()}
        <Problem message={action.error?.message} />
        <div class="row">
          <Button onclick={onclose}>Cancel</Button>
          <Button type="submit" variant={destructive ? 'danger' : 'primary'} disabled={disabled || action.isPending}>
            {submitLabel}
          </Button>
        </div>
      {/snippet}
    </Pane>
  </form>
</Dialog>

<style>
  form {
    display: contents;
  }
  .row {
    justify-content: end;
  }
</style>
