import { Field } from '../platform/http/fields.js';
import { isCalendarDate } from './calendar-date.js';

export const CalendarDate = () =>
  Field(
    { type: 'string', format: 'date' },
    'a date, such as 2030-06-01',
    (date) => typeof date === 'string' && isCalendarDate(date),
  );

export class ReportPath {
  @CalendarDate()
  readonly date!: string;
}
