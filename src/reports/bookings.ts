/** Work on a whole day's bookings grows with the day, so a request's deadline does not suit it. */
export const WHOLE_DAY_DEADLINE_MS = 600_000;

/** SQL that is true of a time booked between `from` and `to`, which are SQL too. */
export function bookedIn(column: string, from = '$2', to = '$3'): string {
  return `(${column} >= ${from} AND ${column} < ${to})`;
}
