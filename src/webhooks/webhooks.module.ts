import { Module } from '@nestjs/common';
import { OutboxModule } from '../outbox/outbox.module.js';
import { Webhooks } from './webhooks.js';

@Module({ imports: [OutboxModule], providers: [Webhooks], exports: [Webhooks] })
export class WebhooksModule {}
