import { Body, Controller, Get, HttpCode, Patch, Post, Query } from '@nestjs/common';
import { CallerInStore, CurrentCaller, Public, Roles } from '../auth/access.js';
import { STAFF, type Staff } from '../auth/caller.js';
import { Bus } from '../platform/bus/bus.js';
import { Id, validated } from '../platform/http/validation.js';
import { AdjustStock } from './commands/adjust-stock.js';
import { CreateSale } from './commands/create-sale.js';
import { UpdateSale } from './commands/update-sale.js';
import { GetSale } from './queries/get-sale.js';
import { ListOrganizationSales } from './queries/list-organization-sales.js';
import { ListPublicSales } from './queries/list-public-sales.js';
import { ListStoreSales } from './queries/list-store-sales.js';
import {
  NewSale,
  NewStockAdjustment,
  PublicSalesQuery,
  SalePatch,
  SalesQuery,
} from './sale.dto.js';

@Controller('v1')
export class SalesController {
  constructor(private readonly bus: Bus) {}

  @Get('sales')
  @Public()
  list(@Query(validated) query: PublicSalesQuery) {
    return this.bus.execute(new ListPublicSales(query));
  }

  @Get('sales/:id')
  @Public()
  get(@Id('id') id: string) {
    return this.bus.execute(new GetSale(id));
  }

  @Post('sales')
  @Roles(STAFF)
  create(@Body(validated) sale: NewSale, @CurrentCaller() staff: Staff) {
    return this.bus.execute(new CreateSale(sale), staff);
  }

  @Patch('sales/:id')
  @Roles(STAFF)
  update(@Id('id') id: string, @Body(validated) patch: SalePatch, @CurrentCaller() staff: Staff) {
    return this.bus.execute(new UpdateSale(id, patch), staff);
  }

  @Post('sales/:id/stock-adjustments')
  @HttpCode(200)
  @Roles(STAFF)
  adjustStock(
    @Id('id') id: string,
    @Body(validated) adjustment: NewStockAdjustment,
    @CurrentCaller() staff: Staff,
  ) {
    return this.bus.execute(new AdjustStock(id, adjustment), staff);
  }

  @Get('staff/sales')
  @Roles(STAFF)
  listForStaff(@Query(validated) query: SalesQuery, @CurrentCaller() staff: Staff) {
    const List = staff.store === null ? ListOrganizationSales : ListStoreSales;
    return this.bus.execute(new List(query), staff);
  }

  @Get('staff/stores/:store/sales')
  @Roles(STAFF)
  listForStore(@Query(validated) query: SalesQuery, @CallerInStore() staff: Staff) {
    return this.bus.execute(new ListStoreSales(query), staff);
  }
}
