export const TIME_ZONE = Intl.DateTimeFormat().resolvedOptions().timeZone;
export const ZONE_NAME = `${TIME_ZONE.replaceAll('_', ' ')} time`;

/** The viewer's wall-clock time, as a `datetime-local` field wants it. Empty for anything that is no time. */
export function toLocalField(instant: string): string {
  const date = new Date(instant);
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toJSON()?.slice(0, 16) ?? '';
}

/** An untouched field gives back the instant that filled it, with the seconds that it could not show. */
export function fromLocalField(field: string, original = ''): string {
  if (field === toLocalField(original)) return original;
  return field && new Date(field).toISOString();
}

export const hoursAgo = (hours: number): string => new Date(Date.now() - hours * 3_600_000).toISOString();

/** The start of the viewer's day, so many days from today. */
export function midnight(shift: number): string {
  const now = new Date();
  return new Date(now.getFullYear(), now.getMonth(), now.getDate() + shift).toISOString();
}
