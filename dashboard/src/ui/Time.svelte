<script lang="ts">
  import { formatExactTime, formatTime } from '../lib/format.ts';

  let { value }: { value: string } = $props();
</script>

<time datetime={value} title={formatExactTime(value)}>{formatTime(value)}</time>
