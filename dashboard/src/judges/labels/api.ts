import CircleCheck from '@lucide/svelte/icons/circle-check';
import CircleDashed from '@lucide/svelte/icons/circle-dashed';
import CircleX from '@lucide/svelte/icons/circle-x';
import type {
  GivenLabel,
  LabelFile,
  LabelsImported,
  QueueRequest,
  Revealed,
  Selection,
  StoredLabel,
  Unlabelled,
} from '../../../../server/src/judges/labels/schemas.ts';
import { request } from '../../api/client.ts';
import { paged, type Paged } from '../../api/query-options.ts';
import { session } from '../../app/session.svelte.ts';
import { path, withParams } from '../../lib/url.ts';
import type { Look } from '../../ui/types.ts';

export type { GivenLabel, LabelsImported, QueueRequest, Revealed, Unlabelled };

export const SELECTIONS: Record<string, string> = {
  'random-from-run': 'At random from runs',
  'random-from-production': 'At random from production',
  promotion: 'Promoted in review',
  import: 'Imported',
} satisfies Record<Selection, string>;

export const LABEL_LOOKS: Record<GivenLabel['label'], Look> = {
  pass: { label: 'Pass', tone: 'success', icon: CircleCheck },
  fail: { label: 'Fail', tone: 'danger', icon: CircleX },
  skip: { label: 'Skipped', tone: 'neutral', icon: CircleDashed },
};

export const labelsOf = (judge: string): Paged<StoredLabel> => paged(path`/judges/${judge}/labels`);

export const exportHref = (judge: string, format: 'csv' | 'jsonl'): string =>
  withParams(path`api/judges/${judge}/label-export`, { format, project: String(session.projectId) });

export const labelCommands = {
  next: (body: QueueRequest): Promise<{ item: Unlabelled | null }> => request('POST', '/label-queue/next', { body }),
  give: (id: string, body: GivenLabel): Promise<Revealed> => request('PUT', path`/labels/${id}`, { body }),
  remove: (id: string): Promise<null> => request('DELETE', path`/labels/${id}`),
  import: (judge: string, body: LabelFile): Promise<LabelsImported> =>
    request('POST', path`/judges/${judge}/label-imports`, { body }),
};
