import { startCluster } from './postgres.ts';

export default async function ({ provide }) {
  const cluster = process.env.TEST_DATABASE_URL ? { url: process.env.TEST_DATABASE_URL } : await startCluster();
  provide('clusterUrl', cluster.url);
  return cluster.stop;
}
