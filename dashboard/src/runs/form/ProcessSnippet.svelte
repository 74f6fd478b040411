<!-- @component A page cannot start the user's own process, so it shows the code that does. -->
<script lang="ts">
  import Copyable from '../../ui/Copyable.svelte';

  let { dataset }: { dataset: string } = $props();

  const code = $derived(`const report = await goldtrace.evaluate({
  dataset: ${JSON.stringify(dataset || 'my-dataset')},
  generate: (input) => myApp.answer(input),
});`);
</script>

<p class="note">
  Start this one from your code, with the SDK. Your process answers each case, Goldtrace grades the answers, and the run
  appears here.
</p>
<Copyable text={code} label="Copy the code" />
