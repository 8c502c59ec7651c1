import { Module } from '@nestjs/common';
import { TypeOrmModule } from '@nestjs/typeorm';
import { OutboxBacklog } from './outbox-backlog.js';
import { OutboxMessage } from './outbox-message.entity.js';
import { Outbox } from './outbox.js';
import { Relay } from './relay.js';
import { Subscriptions } from './subscriptions.js';

@Module({
  imports: [TypeOrmModule.forFeature([OutboxMessage])],
  providers: [Outbox, OutboxBacklog, Relay, Subscriptions],
  exports: [Outbox, OutboxBacklog, Subscriptions],
})
export class OutboxModule {}
