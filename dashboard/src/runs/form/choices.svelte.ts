import { createQuery } from '@tanstack/svelte-query';
import { queries } from '../../api/queries.ts';
import type { Dataset } from '../../api/types.ts';
import type { Option } from '../../ui/types.ts';
import { runQueries } from '../api.ts';
import type { TargetSpec } from '../types.ts';

// A choice falls back on the first of its menu until one is made. Create them in a component.

const pick = (options: string[], wanted: string | undefined, otherwise = options[0]): string =>
  options.find((option) => option === wanted) ?? otherwise ?? '';

export class DatasetChoice {
  readonly list = createQuery(queries.datasets);
  wanted: string | undefined = $state();
  readonly names: string[] = $derived(this.list.data?.map(({ name }) => name) ?? []);
  readonly name: string = $derived(pick(this.names, this.wanted));
  readonly dataset: Dataset | undefined = $derived(this.list.data?.find(({ name }) => name === this.name));

  constructor(wanted: string | undefined) {
    this.wanted = wanted;
  }
}

export interface WantedTarget {
  kind?: TargetSpec['kind'];
  prompt?: string;
  version?: string;
  endpoint?: string;
  commit?: string | null;
  fingerprint?: string | null;
}

/** What a page knows of the run that someone may start from it. */
export type Preset = WantedTarget & { dataset?: string };

export class TargetChoice {
  readonly wanted: WantedTarget = $state({});
  /** The candidate that this is the baseline of. */
  readonly #rival: TargetChoice | undefined = $state.raw();

  readonly kind: TargetSpec['kind'] = $derived(this.wanted.kind ?? this.#rival?.kind ?? 'prompt');

  readonly promptList = createQuery(queries.prompts);
  readonly prompts: string[] = $derived(this.promptList.data?.map(({ name }) => name) ?? []);
  readonly prompt: string = $derived(pick(this.prompts, this.wanted.prompt, this.#rival?.prompt));

  readonly #versionList = createQuery(() => ({ ...queries.versions(this.prompt), enabled: !!this.prompt }));
  readonly #labels = $derived(this.promptList.data?.find(({ name }) => name === this.prompt)?.labels ?? []);
  readonly #versions = $derived(this.#versionList.data?.map(({ version }) => version) ?? []);
  readonly versions: Option[] = $derived([
    ...this.#versions.map((version) => ({ value: version, label: version })),
    ...this.#labels.map(({ label, version }) => ({ value: label, label: `${label} (label, now ${version})` })),
  ]);
  readonly version: string = $derived(
    this.#versions.length
      ? pick(
          this.versions.map(({ value }) => value),
          this.wanted.version,
          this.#versionInUse(),
        )
      : '',
  );

  readonly endpointList = createQuery(() => ({ ...runQueries.endpoints(), enabled: this.kind === 'endpoint' }));
  readonly endpoints: string[] = $derived(this.endpointList.data?.map(({ name }) => name) ?? []);
  readonly endpoint: string = $derived(pick(this.endpoints, this.wanted.endpoint));

  readonly error: Error | null = $derived(this.promptList.error ?? this.#versionList.error ?? this.endpointList.error);

  constructor(wanted: WantedTarget | undefined, rival?: TargetChoice) {
    Object.assign(this.wanted, wanted);
    this.#rival = rival;
  }

  /** Undefined until it is something that a page can start. */
  get spec(): TargetSpec | undefined {
    const { kind, prompt, version, endpoint } = this;
    if (kind === 'prompt') return version ? { kind, prompt, version } : undefined;
    const [commit, fingerprint] = [this.wanted.commit?.trim() || null, this.wanted.fingerprint?.trim() || null];
    return kind === 'endpoint' && endpoint ? { kind, endpoint, commit, fingerprint } : undefined;
  }

  /** A release tells one state of the user's code from another by its commit. */
  get release(): TargetSpec | undefined {
    return this.spec?.kind === 'endpoint' && !this.spec.commit ? undefined : this.spec;
  }

  #versionInUse(): string | undefined {
    const candidate = this.#rival?.version;
    if (!candidate) return undefined;
    const production = this.#labels.find(
      ({ label, version }) => label === 'production' && ![label, version].includes(candidate),
    );
    return production?.label ?? this.#versions[this.#versions.indexOf(candidate) + 1];
  }
}
