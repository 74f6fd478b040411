import { createTemplate, findWorkers } from './citus.ts';
import { startCluster } from './postgres.ts';

export default async function ({ provide }) {
  const cluster = process.env.TEST_DATABASE_URL ? { url: process.env.TEST_DATABASE_URL } : await startCluster();
  provide('clusterUrl', cluster.url);
  const workerUrls = await findWorkers(cluster.url);
  if (!workerUrls.length) return cluster.stop;

  const template = await createTemplate(cluster.url, workerUrls);
  provide('citus', { workerUrls, template: template.name });
  return template.drop;
}
