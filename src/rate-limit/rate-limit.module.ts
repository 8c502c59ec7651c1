import { Module } from '@nestjs/common';
import { Limiters } from './limiters.js';

@Module({ providers: [Limiters], exports: [Limiters] })
export class RateLimitModule {}
