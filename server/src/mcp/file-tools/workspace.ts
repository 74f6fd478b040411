import { RunStore } from '../../evals/store/runs.ts';
import type { Run } from '../../evals/store/schemas.ts';
import { projectSettings, type SettingsFlags } from '../../evals/store/settings.ts';

export type WorkspaceFlags = Pick<SettingsFlags, 'outputDir' | 'cacheDir'> & { config?: string };

/** The flags that the server was started with. Settings are read for each call, since the config is being edited. */
export class Workspace {
  readonly #flags: WorkspaceFlags;

  constructor({ config, outputDir, cacheDir }: WorkspaceFlags) {
    this.#flags = { config, outputDir, cacheDir };
  }

  store(): RunStore {
    return new RunStore(projectSettings(this.#flags).outputDir);
  }

  /** The runs of any other config are stored with the server's own, so that every tool finds them. */
  optionsFor(config = this.#flags.config): WorkspaceFlags {
    // For its own config, the loader's errors say more than those of reading the settings alone.
    const outputDir = config === this.#flags.config ? this.#flags.outputDir : this.store().directory;
    return { ...this.#flags, config, outputDir };
  }

  find(reference: string): { store: RunStore; run: Run } {
    const store = this.store();
    return { store, run: store.resolve(reference) };
  }
}
