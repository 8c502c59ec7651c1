/** YYYY-MM-DD, and a day that exists. `Date` alone would take 30 February for a day in March. */
export function isCalendarDate(text: string): boolean {
  const midnight = new Date(`${text}T00:00:00Z`);
  return midnight.getUTCFullYear() > 0 && midnight.toISOString().slice(0, 10) === text;
}
