const PAUSE_MS = 250;

/** What `read` gave when typing last paused. Create it in a component. */
export function createSettled<Value>(read: () => Value): { readonly current: Value } {
  let current = $state.raw(read());
  $effect(() => {
    const next = read();
    const timer = setTimeout(() => (current = next), PAUSE_MS);
    return () => clearTimeout(timer);
  });
  return {
    get current() {
      return current;
    },
  };
}
