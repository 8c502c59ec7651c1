import { Injectable } from '@nestjs/common';
import { DateTime } from 'luxon';
import { Config } from '../platform/config/config.js';

/** `from` is inside the day and `to` is not. `date` is the local date on which it began. */
export interface BusinessDay {
  readonly date: string;
  readonly from: Date;
  readonly to: Date;
}

/** The shop's business days. It never reads a clock, nor this machine's time zone. */
@Injectable()
export class Calendar {
  readonly zone: string;
  readonly dayEndsAt: { hour: number; minute: number; second: number };

  constructor(config: Config) {
    const [hour = 0, minute = 0, second = 0] = config.BUSINESS_DAY_ENDS_AT.split(':').map(Number);
    this.zone = config.SHOP_TIME_ZONE;
    this.dayEndsAt = { hour, minute, second };
  }

  dayOf(date: string): BusinessDay {
    return { date, from: this.startOf(date), to: this.startOf(addDays(date, 1)) };
  }

  dayAround(time: Date): BusinessDay {
    let day = this.dayOf(DateTime.fromJSDate(time, { zone: this.zone }).toFormat('yyyy-MM-dd'));
    while (time < day.from) day = this.dayOf(addDays(day.date, -1));
    while (time >= day.to) day = this.dayAfter(day);
    return day;
  }

  /** Starts where `previous` ended, even if the zone or the hour has been changed since. */
  dayAfter(previous: BusinessDay): BusinessDay {
    const { date, to } = this.dayOf(addDays(previous.date, 1));
    return { date, from: previous.to, to: to > previous.to ? to : previous.to };
  }

  /** When the clocks go back and the time comes twice, the first. */
  private startOf(date: string): Date {
    const { year, month, day } = DateTime.fromISO(date, { zone: 'utc' });
    const start = DateTime.fromObject({ year, month, day, ...this.dayEndsAt }, { zone: this.zone });
    return new Date(Math.min(...start.getPossibleOffsets().map((time) => time.toMillis())));
  }
}

function addDays(date: string, days: number): string {
  return DateTime.fromISO(date, { zone: 'utc' }).plus({ days }).toFormat('yyyy-MM-dd');
}
