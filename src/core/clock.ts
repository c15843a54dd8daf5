export interface Clock {
  now(): Date;
}

export const systemClock: Clock = { now: () => new Date() };

/** The calendar date at `instant` as `YYYY-MM-DD`. Without a zone, the host's is used. */
export function localDate(instant: Date, timeZone?: string | null): string {
  return instant.toLocaleDateString('sv-SE', { timeZone: timeZone ?? undefined });
}

/** The time of day at `instant` as `HH:MM`. */
export function localTime(instant: Date, timeZone?: string | null): string {
  return instant.toLocaleTimeString('sv-SE', { timeZone: timeZone ?? undefined, timeStyle: 'short' });
}
