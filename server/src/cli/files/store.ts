import { RunStore } from '../../evals/store/runs.ts';
import { projectSettings } from '../../evals/store/settings.ts';
import type { Globals } from './commands.ts';

export const storeOf = (flags: Globals): RunStore => new RunStore(projectSettings(flags).outputDir);
