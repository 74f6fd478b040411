import { RunStore } from '../../evals/store/runs.ts';
import type { Run } from '../../evals/store/schemas.ts';
import { projectSettings, type SettingsFlags } from '../../evals/store/settings.ts';

export type WorkspaceFlags = Pick<SettingsFlags, 'outputDir' | 'cacheDir'> & { config?: string };

/** The flags that the server was started with. Settings are read for each call, since the config is being edited. */
export class Workspace {
  readonly flags: WorkspaceFlags;

  constructor({ config, outputDir, cacheDir }: WorkspaceFlags) {
    this.flags = { config, outputDir, cacheDir };
  }

  /** It also gets the runs of any other config, so that every tool finds them. */
  store(): RunStore {
    return new RunStore(projectSettings(this.flags).outputDir);
  }

  find(reference: string): { store: RunStore; run: Run } {
    const store = this.store();
    return { store, run: store.resolve(reference) };
  }
}
