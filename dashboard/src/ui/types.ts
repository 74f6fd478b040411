import type { Component } from 'svelte';

export type Icon = Component<{ size?: number }>;
export type Tone = 'neutral' | 'success' | 'danger' | 'warning' | 'info';

/** A state, told in words, shape and colour at once. */
export interface Look {
  label: string;
  tone: Tone;
  icon: Icon;
}

export interface Option<Value extends string = string> {
  value: Value;
  label: string;
}

export interface Fact {
  label: string;
  /** A fact without one is left out. */
  value: string | null | undefined;
  href?: string;
  note?: string;
  noteHref?: string;
}

export interface QueryState<Data> {
  data: Data | undefined;
  error: Error | null;
  refetch: () => unknown;
}

export interface ListState<Item> extends QueryState<Item[]> {
  isFetching: boolean;
  hasNextPage?: boolean;
  isFetchingNextPage?: boolean;
  fetchNextPage?: () => unknown;
}
