import { Module } from '@nestjs/common';
import { TypeOrmModule } from '@nestjs/typeorm';
import { Fence } from './fence.entity.js';
import { Locks } from './locks.js';

@Module({ imports: [TypeOrmModule.forFeature([Fence])], providers: [Locks], exports: [Locks] })
export class LockModule {}
