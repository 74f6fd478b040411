import { onTestFinished } from 'vitest';
import { createInstallation } from '../support/installation.ts';
import { startCluster } from '../support/postgres.ts';

/** An installation on a PostgreSQL that this test alone uses, and so may stop. */
export async function onOwnCluster(model, options) {
  const cluster = await startCluster(options);
  onTestFinished(cluster.stop);
  const installation = await createInstallation(model, { clusterUrl: cluster.url });
  onTestFinished(installation.remove);
  return { cluster, installation };
}
