import { Body, Controller, Get, HttpCode, Patch, Post, Query } from '@nestjs/common';
import { ApiParam, ApiTags } from '@nestjs/swagger';
import { CallerInStore, CurrentCaller, Public, Roles } from '../auth/access.js';
import { STAFF, type Staff } from '../auth/caller.js';
import { Bus } from '../platform/bus/bus.js';
import { Operation } from '../platform/http/operation.js';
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
import { SaleView } from './sale.view.js';

@ApiTags('Sales')
@Controller('v1')
export class SalesController {
  constructor(private readonly bus: Bus) {}

  @Get('sales')
  @Public()
  @Operation('List published sales, newest first', { lists: SaleView, cached: true })
  listSales(@Query(validated) query: PublicSalesQuery) {
    return this.bus.execute(new ListPublicSales(query));
  }

  @Get('sales/:id')
  @Public()
  @Operation('Read a published sale', { returns: SaleView, cached: true })
  getSale(@Id('id') id: string) {
    return this.bus.execute(new GetSale(id));
  }

  @Post('sales')
  @Roles(STAFF)
  @Operation('Put a product on sale', { returns: SaleView, refuses: ['not_found'] })
  createSale(@Body(validated) sale: NewSale, @CurrentCaller() staff: Staff) {
    return this.bus.execute(new CreateSale(sale), staff);
  }

  @Patch('sales/:id')
  @Roles(STAFF)
  @Operation('Edit, pause or close a sale', { returns: SaleView, refuses: ['sale_started'] })
  updateSale(
    @Id('id') id: string,
    @Body(validated) patch: SalePatch,
    @CurrentCaller() staff: Staff,
  ) {
    return this.bus.execute(new UpdateSale(id, patch), staff);
  }

  @Post('sales/:id/stock-adjustments')
  @HttpCode(200)
  @Roles(STAFF)
  @Operation('Add or withdraw units', {
    returns: SaleView,
    refuses: ['stock_in_use', 'adjustment_conflict'],
  })
  adjustStock(
    @Id('id') id: string,
    @Body(validated) adjustment: NewStockAdjustment,
    @CurrentCaller() staff: Staff,
  ) {
    return this.bus.execute(new AdjustStock(id, adjustment), staff);
  }

  @Get('staff/sales')
  @Roles(STAFF)
  @Operation('List your sales, unpublished too', { lists: SaleView, cached: true })
  listStaffSales(@Query(validated) query: SalesQuery, @CurrentCaller() staff: Staff) {
    const List = staff.store === null ? ListOrganizationSales : ListStoreSales;
    return this.bus.execute(new List(query), staff);
  }

  @Get('staff/stores/:store/sales')
  @Roles(STAFF)
  @Operation("List a store's sales", { lists: SaleView, cached: true })
  @ApiParam({ name: 'store', type: 'string' })
  listStoreSales(@Query(validated) query: SalesQuery, @CallerInStore() staff: Staff) {
    return this.bus.execute(new ListStoreSales(query), staff);
  }
}
