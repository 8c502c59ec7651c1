import { Controller, Get, Header } from '@nestjs/common';
import { Unguarded } from './access-rule.js';
import { Health } from './health.js';
import { unavailable } from './refusal.js';

const DRAINING = unavailable('This replica is shutting down.');

@Controller('health')
export class HealthController {
  constructor(private readonly health: Health) {}

  @Get('live')
  @Unguarded()
  @Header('cache-control', 'no-store')
  live() {
    return { status: 'ok' };
  }

  /** A store's outage is the same for every replica, so it must not take them out of service. */
  @Get('ready')
  @Unguarded()
  @Header('cache-control', 'no-store')
  ready() {
    const { isDraining, stores } = this.health;
    const status = Object.values(stores).includes('down') ? 'degraded' : 'ok';
    return isDraining ? DRAINING : { status, ...stores };
  }
}
