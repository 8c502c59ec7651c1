import { once } from 'node:events';
import { Injectable } from '@nestjs/common';
import { SchedulerRegistry } from '@nestjs/schedule';
import { CronJob } from 'cron';
import { Background } from '../platform/async/background.js';
import { Coalescer } from '../platform/async/coalescer.js';
import { Config } from '../platform/config/config.js';
import { logFault } from '../platform/telemetry/log.js';
import { Calendar } from './calendar.js';
import { NightlyJob } from './nightly-job.js';

const CATCH_UP_EVERY_MS = 5000;

/**
 * Runs the job on every replica as the day ends. A cron knows nothing of missed nights, dead
 * holders, wrong clocks or unsent mail, so each replica also looks for work between nights.
 */
@Injectable()
export class ReportSchedule {
  private readonly runs = new Coalescer<unknown>();

  constructor(
    private readonly job: NightlyJob,
    { zone, dayEndsAt: { hour, minute, second } }: Calendar,
    scheduler: SchedulerRegistry,
    background: Background,
    config: Config,
  ) {
    if (!config.REPORT_SCHEDULE) return;
    background.every(CATCH_UP_EVERY_MS, 'Reports', (stopping) => this.run(stopping));
    background.add(async (stopping) => {
      const cron = CronJob.from({
        cronTime: `${second} ${minute} ${hour} * * *`,
        timeZone: zone,
        onTick: () => this.run(stopping),
        waitForCompletion: true,
      });
      scheduler.addCronJob('nightly-report', cron);
      cron.start();
      await once(stopping, 'abort');
      await cron.stop();
    });
  }

  private async run(stopping: AbortSignal): Promise<void> {
    try {
      await this.runs.run('job', () => this.job.run(stopping));
    } catch (error) {
      if (!stopping.aborted) logFault('Reports', error);
    }
  }
}
