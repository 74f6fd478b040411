<script lang="ts">
  import ActivityPage from './ActivityPage.svelte';
</script>

<ActivityPage noun="session" title="Sessions" lead="The traces of one conversation, together. The latest come first." />
