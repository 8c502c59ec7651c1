import { Controller, Delete, HttpCode, Param } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Roles } from '../auth/access.js';
import { ADMIN } from '../auth/caller.js';
import { Bus } from '../platform/bus/bus.js';
import { Operation } from '../platform/http/operation.js';
import { Unhurried } from '../platform/http/deadline.guard.js';
import { validated } from '../platform/http/validation.js';
import { BuyerPath } from './buyer.dto.js';
import { EraseBuyer } from './commands/erase-buyer.js';

@ApiTags('Operations')
@Controller('v1/buyers')
export class PrivacyController {
  constructor(private readonly bus: Bus) {}

  @Delete(':buyerId')
  @HttpCode(204)
  @Roles(ADMIN)
  @Unhurried()
  @Operation("Erase a buyer's id and email, keeping the totals", { refuses: ['sale_open'] })
  eraseBuyer(@Param(validated) { buyerId }: BuyerPath) {
    return this.bus.execute(new EraseBuyer(buyerId));
  }
}
