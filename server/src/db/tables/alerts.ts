import type { ColumnType, Generated } from 'kysely';
import type { AlertKind } from '../../alerts/schemas.ts';
import type { Attempt, Delivery, Webhook } from '../../alerts/webhooks/schemas.ts';
import type { JsonObject } from '../../lib/json.ts';
import type { Checkpoint } from '../../versions/schemas.ts';
import type { JsonColumn } from './columns.ts';

export interface AlertTables {
  alerts: {
    id: Generated<string>;
    projectId: number;
    kind: AlertKind;
    key: string | null;
    subjects: string[];
    message: string;
    details: JsonColumn<JsonObject>;
    createdAt: Generated<string>;
    dismissedAt: string | null;
  };
  watches: { projectId: number; watcher: string; subject: string };
  versionTrials: {
    projectId: number;
    feature: string;
    version: string;
    since: string | null;
    checkpoints: JsonColumn<Checkpoint[]>;
    counted: number;
    countedUntil: string | null;
  };
  webhooks: Omit<Webhook, 'createdAt' | 'lastDelivery'> & {
    projectId: number;
    url: Buffer;
    secret: Buffer;
    previousSecret: Buffer | null;
    previousSecretUntil: string | null;
    freeAt: Generated<string>;
    createdAt: Generated<string>;
  };
  webhookDeliveries: {
    id: Generated<string>;
    webhookId: string;
    alertId: string | null;
    state: Generated<Delivery['state']>;
    failures: Generated<number>;
    dueAt: Generated<string | null>;
    attempts: ColumnType<Attempt[], string | undefined, string>;
    createdAt: Generated<string>;
  };
}
