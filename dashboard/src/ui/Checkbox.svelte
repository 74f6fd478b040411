<script lang="ts">
  let { label, hint, checked = $bindable() }: { label: string; hint: string; checked: boolean } = $props();
  const id = $props.id();
</script>

<div>
  <input {id} type="checkbox" aria-describedby="{id}-hint" bind:checked />
  <label for={id}>{label}</label>
  <p id="{id}-hint" class="note">{hint}</p>
</div>

<style>
  div {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr);
    column-gap: 0.625rem;
  }
  label {
    width: fit-content;
    font-weight: var(--weight-medium);
  }
  p {
    grid-column: 2;
  }
</style>
