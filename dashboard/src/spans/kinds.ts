import Binary from '@lucide/svelte/icons/binary';
import Bot from '@lucide/svelte/icons/bot';
import Box from '@lucide/svelte/icons/box';
import FileSearch from '@lucide/svelte/icons/file-search';
import Sparkles from '@lucide/svelte/icons/sparkles';
import Wrench from '@lucide/svelte/icons/wrench';
import type { SpanKind } from '../api/types.ts';
import type { Icon } from '../ui/types.ts';

export const KINDS: Record<SpanKind, { label: string; icon: Icon; colour: string }> = {
  llm: { label: 'Model call', icon: Sparkles, colour: 'var(--color-span-model)' },
  embedding: { label: 'Embedding', icon: Binary, colour: 'var(--color-span-model)' },
  tool: { label: 'Tool', icon: Wrench, colour: 'var(--color-span-tool)' },
  retrieval: { label: 'Retrieval', icon: FileSearch, colour: 'var(--color-span-retrieval)' },
  agent: { label: 'Agent', icon: Bot, colour: 'var(--color-span-agent)' },
  other: { label: 'Step', icon: Box, colour: 'var(--color-span-other)' },
};
