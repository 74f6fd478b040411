import type pg from 'pg';
import { DatabaseDown } from './outages.ts';

const PATIENCE_MS = 3000;

/** Gives a check that fails unless the database answers soon. Probes need no key, so those that overlap share one query. */
export function readinessOf(pool: pg.Pool): () => Promise<void> {
  let check: Promise<void> | undefined;
  return () =>
    (check ??= new Promise((resolve, reject) => {
      const timer = setTimeout(() => reject(new DatabaseDown('The database is slow to answer.')), PATIENCE_MS);
      pool.query('select', (error?: Error) => {
        clearTimeout(timer);
        check = undefined;
        if (error) reject(new DatabaseDown(error.message, { cause: error }));
        else resolve();
      });
    }));
}
