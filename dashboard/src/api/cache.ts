import { createMutation, type CreateMutationResult, QueryClient } from '@tanstack/svelte-query';
import { ApiError } from './client.ts';

const isRefusal = (error: Error): boolean => error instanceof ApiError && error.status < 500;

// The server is often on this computer, so the browser's idea of being offline does not apply.
export const cache = new QueryClient({
  defaultOptions: {
    queries: { networkMode: 'always', staleTime: 2000, retry: (failures, error) => failures < 2 && !isRefusal(error) },
    mutations: { networkMode: 'always' },
  },
});

/** A change made by the user. Whatever is on screen is read again after it, so no page tracks what it affects. */
export function createAction<Input = void>(
  run: (input: Input) => Promise<unknown>,
  onError?: (error: Error) => void,
): CreateMutationResult<unknown, Error, Input> {
  return createMutation(() => ({ mutationFn: run, onError, onSuccess: () => void cache.invalidateQueries() }));
}
