import fc from 'fast-check';
import type { Config } from '../src/platform/config/config.js';
import { Calendar } from '../src/reports/calendar.js';
import { formatMoney } from '../src/reports/mail/money.js';

const calendarOf = (SHOP_TIME_ZONE: string, BUSINESS_DAY_ENDS_AT: string) =>
  new Calendar({ SHOP_TIME_ZONE, BUSINESS_DAY_ENDS_AT } as Config);

test('every moment has a day, and the next starts at its end under any settings', () => {
  const calendars = fc
    .tuple(
      fc.constantFrom(
        'UTC',
        'Europe/Amsterdam',
        'America/Santiago',
        'Australia/Lord_Howe',
        'Pacific/Apia',
        'Etc/GMT+12',
      ),
      fc.constantFrom('00:00', '2:30', '06:00', '23:59:59'),
    )
    .map((settings) => calendarOf(...settings));
  const times = fc.date({
    min: new Date('2011-01-01'),
    max: new Date('2031-01-01'),
    noInvalidDate: true,
  });
  const property = fc.property(calendars, calendars, times, (calendar, changed, time) => {
    const day = calendar.dayAround(time);
    expect(day.from <= time && time < day.to).toBe(true);
    const next = changed.dayAfter(day);
    expect(next.from).toEqual(day.to);
    expect(next.to >= next.from).toBe(true);
    expect(Date.parse(next.date) - Date.parse(day.date)).toBe(86_400_000);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test.each([
  ['is skipped', '2025-03-30', '2025-03-30T01:30Z'],
  ['comes twice', '2025-10-26', '2025-10-26T00:30Z'],
])('a day begins once when its hour %s', (_, date, from) => {
  expect(calendarOf('Europe/Amsterdam', '02:30').dayOf(date).from).toEqual(new Date(from));
});

test.each([
  [5, 'EUR', 'EUR 0.05'],
  [-123_456_789, 'EUR', 'EUR -1,234,567.89'],
  [0, 'JPY', 'JPY 0'],
  [1250, 'KWD', 'KWD 1.250'],
  [150_000, 'IDR', 'IDR 1,500.00'],
  [150_000, 'IQD', 'IQD 150.000'],
])('%d minor units of %s read as %s', (minor, currency, text) => {
  expect(formatMoney(minor, currency)).toBe(text);
});
