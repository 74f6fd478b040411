import type { NewSchedule, Schedule } from '../../../server/src/schedules/schemas.ts';
import { request } from '../api/client.ts';
import { type One, whole } from '../api/query-options.ts';
import { path } from '../lib/url.ts';
import type { NewRun, Started } from '../runs/types.ts';

export type { NewSchedule, Schedule };

export const scheduleQueries = {
  all: (): One<Schedule[]> => whole('/schedules'),
};

export const scheduleCommands = {
  save: (name: string, body: NewSchedule): Promise<Schedule> => request('PUT', path`/schedules/${name}`, { body }),
  remove: (name: string): Promise<null> => request('DELETE', path`/schedules/${name}`),
  runNow: (name: string): Promise<Started> => request('POST', path`/schedules/${name}/runs`),
};

/** The run that a schedule starts each time. */
export const runOf = ({ nightlyAt: _nightlyAt, onPublish: _onPublish, ...run }: NewSchedule): NewRun => run;
