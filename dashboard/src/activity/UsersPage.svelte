<script lang="ts">
  import ActivityPage from './ActivityPage.svelte';
</script>

<ActivityPage noun="user" title="Users" lead="The people behind your traces, the latest first." />
