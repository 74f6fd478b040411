// Preloaded, it sets a process's clock three years ahead.
const { now } = Date;
Date.now = () => now() + 3 * 365 * 24 * 3_600_000;
globalThis.Date = new Proxy(Date, {
  construct: (target, args) => Reflect.construct(target, args.length ? args : [Date.now()]),
});
