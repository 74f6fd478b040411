<script lang="ts">
  import logo from './logo.svg';
</script>

<span><img src={logo} alt="" width="24" height="24" /> Goldtrace</span>

<style>
  span {
    display: inline-flex;
    align-items: center;
    gap: var(--space-2);
    font-size: var(--text-lg);
    font-weight: var(--weight-strong);
    letter-spacing: -0.02em;
  }
</style>
