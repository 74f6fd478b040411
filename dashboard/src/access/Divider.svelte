<p class="divider caption">or</p>

<style>
  .divider {
    display: flex;
    align-items: center;
    gap: var(--space-3);
  }
  .divider::before,
  .divider::after {
    flex: 1;
    border-top: var(--border);
    content: '';
  }
</style>
