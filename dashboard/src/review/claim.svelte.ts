import { ApiError } from '../api/client.ts';
import { session } from '../app/session.svelte.ts';
import { reviewCommands } from './api.ts';

/** A claim lasts 150 seconds, which outlives the one timer a minute that a background tab gets. */
const RENEW_MS = 30_000;

// One at a time, so that a release cannot overtake a later claim of the same trace.
let turn: Promise<unknown> = Promise.resolve();
const inTurn = (send: () => Promise<unknown>): void => void (turn = turn.then(send).catch(() => undefined));

export interface ClaimEvents {
  /** Someone else had it before we did. */
  ontaken: (traceId: string) => void;
  /** Someone else has dealt with it. */
  onclosed: (traceId: string) => void;
}

/** Holds the claim on a trace for as long as it is shown. Create it in a component. */
export function createClaim(
  current: () => string | undefined,
  events: ClaimEvents,
): { readonly refusal: string | undefined } {
  let refusal: string | undefined = $state();
  const wanted = $derived(session.can('edit') ? current() : undefined);

  $effect(() => {
    const [traceId, projectId] = [wanted, session.projectId];
    refusal = undefined;
    if (!traceId) return;
    let shown = true;
    let held = false;

    async function claim(id: string): Promise<void> {
      if (!shown) return;
      const renewing = held;
      try {
        const { closed } = await reviewCommands.claim(id, projectId);
        held = true;
        if (!shown) return;
        refusal = undefined;
        if (closed && !renewing) events.onclosed(id);
      } catch (error) {
        // After any other failure the next renewal tries again, and the server still refuses a clash.
        if (!shown || !(error instanceof ApiError) || error.status !== 409) return;
        held = false;
        refusal = error.message;
        if (!renewing) events.ontaken(id);
      }
    }

    inTurn(() => claim(traceId));
    const timer = setInterval(() => inTurn(() => claim(traceId)), RENEW_MS);
    return () => {
      shown = false;
      clearInterval(timer);
      inTurn(async () => held && session.current && reviewCommands.release(traceId, projectId));
    };
  });

  return {
    get refusal() {
      return refusal;
    },
  };
}
