import { Controller, Get, Header } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Unguarded } from './access-rule.js';
import { Health } from './health.js';
import { LivenessView, ReadinessView } from './health.view.js';
import { Operation } from './operation.js';
import { unavailable } from './refusal.js';

const DRAINING = unavailable('This replica is shutting down.');

@ApiTags('Operations')
@Controller('health')
export class HealthController {
  constructor(private readonly health: Health) {}

  @Get('live')
  @Unguarded()
  @Header('cache-control', 'no-store')
  @Operation('Is the process running?', { returns: LivenessView })
  checkLive() {
    return { status: 'ok' };
  }

  /** A store's outage is the same for every replica, so it must not take them out of service. */
  @Get('ready')
  @Unguarded()
  @Header('cache-control', 'no-store')
  @Operation('Does this replica take requests?', {
    returns: ReadinessView,
    refuses: ['unavailable'],
  })
  checkReady() {
    const { isDraining, stores } = this.health;
    const status = Object.values(stores).includes('down') ? 'degraded' : 'ok';
    return isDraining ? DRAINING : { status, ...stores };
  }
}
