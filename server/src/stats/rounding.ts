/** What sums of doubles may be off by. A figure this close to a bound is taken to lie on it. */
export const ROUNDING = 1e-9;
