import { Module } from '@nestjs/common';
import { ApiDocument } from '../openapi/api-document.js';
import { StorefrontController } from './storefront.controller.js';

@Module({ controllers: [StorefrontController], providers: [ApiDocument] })
export class StorefrontModule {}
