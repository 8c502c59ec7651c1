import { Module } from '@nestjs/common';
import { TokenVerifier } from './token-verifier.js';

@Module({ providers: [TokenVerifier], exports: [TokenVerifier] })
export class AuthModule {}
