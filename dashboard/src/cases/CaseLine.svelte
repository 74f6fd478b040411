<script lang="ts">
  let { caseId, preview, tags }: { caseId: string; preview: string; tags: string[] } = $props();
</script>

<span>
  <span class="truncate preview" dir="auto">{preview}</span>
  <span class="truncate muted about">{[caseId, ...tags.map((tag) => `#${tag}`)].join('  ')}</span>
</span>

<style>
  .preview {
    font-weight: var(--weight-medium);
  }
  .about {
    font-size: var(--text-xs);
    white-space: pre;
  }
</style>
