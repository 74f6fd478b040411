<script lang="ts">
  import RedactionForm from './RedactionForm.svelte';
  import SettingsPage from './SettingsPage.svelte';
</script>

<SettingsPage
  title="Redaction"
  lead="Personal data and secrets become placeholders before they are stored. A change applies to what arrives after it."
>
  {#snippet children({ redaction })}{#key redaction}<RedactionForm saved={redaction} />{/key}{/snippet}
</SettingsPage>
