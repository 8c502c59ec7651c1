import { Body, Controller, Get, Patch, Post, Query } from '@nestjs/common';
import { CurrentCaller, Roles } from '../auth/access.js';
import { STAFF, type Staff } from '../auth/caller.js';
import { Bus } from '../platform/bus/bus.js';
import { PageQuery } from '../platform/http/page.js';
import { Id, validated } from '../platform/http/validation.js';
import { CreateProduct } from './commands/create-product.js';
import { UpdateProduct } from './commands/update-product.js';
import { NewProduct, ProductPatch } from './product.dto.js';
import { GetProduct } from './queries/get-product.js';
import { ListProducts } from './queries/list-products.js';

@Controller('v1/products')
export class ProductsController {
  constructor(private readonly bus: Bus) {}

  @Post()
  @Roles(STAFF)
  create(@Body(validated) product: NewProduct, @CurrentCaller() staff: Staff) {
    return this.bus.execute(new CreateProduct(product), staff);
  }

  @Patch(':id')
  @Roles(STAFF)
  update(
    @Id('id') id: string,
    @Body(validated) patch: ProductPatch,
    @CurrentCaller() staff: Staff,
  ) {
    return this.bus.execute(new UpdateProduct(id, patch), staff);
  }

  @Get()
  @Roles(STAFF)
  list(@Query(validated) page: PageQuery, @CurrentCaller() staff: Staff) {
    return this.bus.execute(new ListProducts(page), staff);
  }

  @Get(':id')
  @Roles(STAFF)
  get(@Id('id') id: string, @CurrentCaller() staff: Staff) {
    return this.bus.execute(new GetProduct(id), staff);
  }
}
