import { Body, Controller, Get, Patch, Post, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { CurrentCaller, Roles } from '../auth/access.js';
import { STAFF, type Staff } from '../auth/caller.js';
import { Bus } from '../platform/bus/bus.js';
import { Operation } from '../platform/http/operation.js';
import { PageQuery } from '../platform/http/page.js';
import { Id, validated } from '../platform/http/validation.js';
import { CreateProduct } from './commands/create-product.js';
import { UpdateProduct } from './commands/update-product.js';
import { NewProduct, ProductPatch } from './product.dto.js';
import { ProductView } from './product.view.js';
import { GetProduct } from './queries/get-product.js';
import { ListProducts } from './queries/list-products.js';

@ApiTags('Products')
@Controller('v1/products')
export class ProductsController {
  constructor(private readonly bus: Bus) {}

  @Post()
  @Roles(STAFF)
  @Operation('Create a product', { returns: ProductView })
  createProduct(@Body(validated) product: NewProduct, @CurrentCaller() staff: Staff) {
    return this.bus.execute(new CreateProduct(product), staff);
  }

  @Patch(':id')
  @Roles(STAFF)
  @Operation('Edit a product', { returns: ProductView })
  updateProduct(
    @Id('id') id: string,
    @Body(validated) patch: ProductPatch,
    @CurrentCaller() staff: Staff,
  ) {
    return this.bus.execute(new UpdateProduct(id, patch), staff);
  }

  @Get()
  @Roles(STAFF)
  @Operation("List the organization's products", { lists: ProductView, cached: true })
  listProducts(@Query(validated) page: PageQuery, @CurrentCaller() staff: Staff) {
    return this.bus.execute(new ListProducts(page), staff);
  }

  @Get(':id')
  @Roles(STAFF)
  @Operation('Read a product', { returns: ProductView, cached: true })
  getProduct(@Id('id') id: string, @CurrentCaller() staff: Staff) {
    return this.bus.execute(new GetProduct(id), staff);
  }
}
