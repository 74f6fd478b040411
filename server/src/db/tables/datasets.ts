import type { Generated } from 'kysely';
import type { Split } from '../../datasets/schemas.ts';
import type { Expectations, PromptMessage, SuiteSettings } from '../../engine/schemas.ts';
import type { Json, JsonObject } from '../../lib/json.ts';
import type { JsonColumn, OptionalJsonColumn } from './columns.ts';

export interface DatasetTables {
  datasets: { id: Generated<number>; projectId: number; name: string; revision: Generated<number> };
  datasetRevisions: {
    datasetId: number;
    revision: number;
    settings: JsonColumn<SuiteSettings>;
    author: string;
    createdAt: Generated<string>;
  };
  cases: {
    datasetId: number;
    caseId: string;
    fromRevision: number;
    untilRevision: number | null;
    addedAt: string;
    split: Split;
    input: JsonColumn<Json>;
    variables: OptionalJsonColumn<JsonObject>;
    expect: JsonColumn<Expectations>;
    tags: string[];
    weight: number;
    inputHash: string;
    contentHash: string;
    sourceTraceId: string | null;
    sourceUserDigests: string[] | null;
    knownFailure: OptionalJsonColumn<Json>;
    readBy: string | null;
    setAsideFrom: number | null;
  };
  promptVersions: {
    projectId: number;
    name: string;
    version: string;
    messages: JsonColumn<PromptMessage[]>;
    provider: string | null;
    model: string;
    params: JsonColumn<JsonObject>;
    author: string;
    createdAt: Generated<string>;
  };
  promptLabelMoves: {
    id: Generated<number>;
    projectId: number;
    name: string;
    label: string;
    version: string | null;
    previousVersion: string | null;
    author: string;
    createdAt: Generated<string>;
  };
}
