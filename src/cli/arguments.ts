import { InvalidArgumentError } from 'commander';
import { ROLES, type Role } from '../auth/caller.js';
import { isCalendarDate } from '../reports/calendar-date.js';

/** An empty value is most often a shell variable that was never set. */
export function text(value: string): string {
  if (value.trim() === '') throw new InvalidArgumentError('It must not be empty.');
  return value;
}

/** Also takes 200,000 and 200_000. */
export function wholeNumber(min: number, max: number): (value: string) => number {
  return (value) => {
    const isWhole = /^(\d+|\d{1,3}([,_]\d{3})+)$/.test(value.trim());
    const number = Number(value.replaceAll(/[,_]/g, ''));
    if (isWhole && number >= min && number <= max) return number;
    throw new InvalidArgumentError(`It must be a whole number from ${min} to ${max}.`);
  };
}

export function uuid(value: string): string {
  const id = value.trim().toLowerCase();
  if (/^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/.test(id)) return id;
  throw new InvalidArgumentError('It must be a UUID.');
}

export function date(value: string): string {
  if (isCalendarDate(value.trim())) return value.trim();
  throw new InvalidArgumentError('It must be a date, such as 2030-06-01.');
}

const shortName = (role: string) => role.replace(/^flash-sale:/, '');

export const roles = listOf((item): Role => {
  const role = ROLES.find((name) => shortName(name) === shortName(item.toLowerCase()));
  if (!role)
    throw new InvalidArgumentError(`It must be one of ${ROLES.map(shortName).join(', ')}.`);
  return role;
});

/** With no slash at its end, so that a path can follow. */
export function url(value: string): string {
  const parsed = URL.parse(value.includes('://') ? value : `http://${value}`);
  if (parsed && /^https?:$/.test(parsed.protocol)) return parsed.href.replace(/\/$/, '');
  throw new InvalidArgumentError('It must be an http:// or https:// URL.');
}

export const urls = listOf(url);

/** The option may be repeated, or hold several values with commas between them. */
function listOf<Item>(parse: (item: string) => Item) {
  return (value: string, earlier: Item[] = []): Item[] => {
    const items = value.split(/[\s,]+/).filter(Boolean);
    return [...earlier, ...text(items.join()).split(',').map(parse)];
  };
}
