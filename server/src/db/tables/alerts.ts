import type { Generated } from 'kysely';
import type { AlertKind } from '../../alerts/schemas.ts';
import type { JsonObject } from '../../lib/json.ts';
import type { JsonColumn } from './columns.ts';

export interface AlertTables {
  alerts: {
    id: Generated<string>;
    projectId: number;
    kind: AlertKind;
    key: string | null;
    message: string;
    details: JsonColumn<JsonObject>;
    createdAt: Generated<string>;
    dismissedAt: string | null;
  };
}
