<script lang="ts">
  import { links } from '../app/links.ts';

  let { traceId }: { traceId: string } = $props();
</script>

<p class="note"><a href={links.trace(traceId)}>Open the app's trace</a>, which exists if the app is instrumented.</p>
