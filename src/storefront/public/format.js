const UNUSUAL_DIGITS = await (await fetch(new URL('minor-digits.json', import.meta.url))).json();

export const minorDigits = (currency) => UNUSUAL_DIGITS[currency] ?? 2;

export function money(minor, currency) {
  const digits = minorDigits(currency);
  const style = {
    style: 'currency',
    currency,
    minimumFractionDigits: digits,
    maximumFractionDigits: digits,
  };
  // A decimal string is formatted exactly, where a division might not be.
  return new Intl.NumberFormat(undefined, style).format(`${minor}e-${digits}`);
}

export const count = (units) => units.toLocaleString();

export const moment = (time) =>
  new Date(time).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });

/** Such as `2d 03:04:05`. */
export function duration(ms) {
  const seconds = Math.max(Math.ceil(ms / 1000), 0);
  const days = Math.floor(seconds / 86_400);
  const clock = new Date(seconds * 1000).toISOString().slice(11, 19);
  return days > 0 ? `${days}d ${clock}` : clock;
}
