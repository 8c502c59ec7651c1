import type { Session } from '../platform/database/database.js';

/**
 * SQL for the time under which an event is booked: its own, unless that day has closed.
 * `books_open_from()` also keeps the day from closing until the transaction ends.
 */
export function bookingTime(eventTime: string): string {
  return `greatest(${eventTime}, (SELECT books_open_from()))`;
}

/** Waits for the bookings in flight. Once this commits, the time before `until` never changes. */
export async function closeBooks(tx: Session, until: Date): Promise<void> {
  await tx.query(`SELECT pg_advisory_xact_lock(hashtext('flash-sale:books'))`);
  await tx.query('UPDATE books SET closed_until = greatest(closed_until, $1)', [until]);
}
