import type { Generated } from 'kysely';
import type { Selection } from '../../judges/labels/schemas.ts';
import type { JudgeDefinition } from '../../judges/schemas.ts';
import type { Json } from '../../lib/json.ts';
import type { JsonColumn, OptionalJsonColumn, TraceKey } from './columns.ts';

interface VersionKey {
  projectId: number;
  name: string;
  version: number;
}

export interface VerdictColumns {
  version: number;
  passed: boolean | null;
  reasoning: string;
  probability: number | null;
  model: string | null;
}

export interface JudgeTables {
  judgeVersions: VersionKey & {
    definition: JsonColumn<JudgeDefinition>;
    fingerprint: string;
    author: string;
    createdAt: Generated<string>;
    chosenAt: Generated<string>;
  };
  judgeModels: VersionKey & { model: string; firstSeenAt: Generated<string> };
  labelItems: {
    id: Generated<string>;
    projectId: number;
    judge: string;
    key: string;
    criterion: string;
    input: JsonColumn<Json>;
    context: OptionalJsonColumn<Json>;
    output: string;
    length: number;
    answerModel: string | null;
    selection: Selection;
    reserved: boolean;
    traceId: string | null;
    userDigests: string[] | null;
    datasetId: number | null;
    caseId: string | null;
    labellers: Generated<number>;
    humanPass: boolean | null;
    labelledAt: string | null;
    claimedBy: string | null;
    claimedUntil: string | null;
  };
  labels: {
    itemId: string;
    labeller: string;
    passed: boolean | null;
    comment: string | null;
    revisedAt: string | null;
    blindPassed: boolean | null;
    createdAt: Generated<string>;
  };
  itemVerdicts: VerdictColumns & { itemId: string };
  traceVerdicts: TraceKey & VerdictColumns & { judge: string; lot: Generated<number>; judgedAt: Generated<string> };
}
