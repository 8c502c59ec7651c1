import { Controller, Delete, HttpCode, Param } from '@nestjs/common';
import { Roles } from '../auth/access.js';
import { ADMIN } from '../auth/caller.js';
import { Bus } from '../platform/bus/bus.js';
import { validated } from '../platform/http/validation.js';
import { BuyerPath } from './buyer.dto.js';
import { EraseBuyer } from './commands/erase-buyer.js';

@Controller('v1/buyers')
export class PrivacyController {
  constructor(private readonly bus: Bus) {}

  @Delete(':buyerId')
  @HttpCode(204)
  @Roles(ADMIN)
  erase(@Param(validated) { buyerId }: BuyerPath) {
    return this.bus.execute(new EraseBuyer(buyerId));
  }
}
