import { Module } from '@nestjs/common';
import { TypeOrmModule } from '@nestjs/typeorm';
import { AdjustStockHandler } from './commands/adjust-stock.js';
import { CreateProductHandler } from './commands/create-product.js';
import { CreateSaleHandler } from './commands/create-sale.js';
import { UpdateProductHandler } from './commands/update-product.js';
import { UpdateSaleHandler } from './commands/update-sale.js';
import { Product } from './entities/product.entity.js';
import { Sale } from './entities/sale.entity.js';
import { StockAdjustment } from './entities/stock-adjustment.entity.js';
import { ProductsController } from './products.controller.js';
import { GetProductHandler } from './queries/get-product.js';
import { GetSaleHandler } from './queries/get-sale.js';
import { ListOrganizationSalesHandler } from './queries/list-organization-sales.js';
import { ListProductsHandler } from './queries/list-products.js';
import { ListPublicSalesHandler } from './queries/list-public-sales.js';
import { ListStoreSalesHandler } from './queries/list-store-sales.js';
import { SalesController } from './sales.controller.js';

@Module({
  imports: [TypeOrmModule.forFeature([Product, Sale, StockAdjustment])],
  controllers: [ProductsController, SalesController],
  providers: [
    AdjustStockHandler,
    CreateProductHandler,
    CreateSaleHandler,
    UpdateProductHandler,
    UpdateSaleHandler,
    GetProductHandler,
    GetSaleHandler,
    ListOrganizationSalesHandler,
    ListProductsHandler,
    ListPublicSalesHandler,
    ListStoreSalesHandler,
  ],
})
export class CatalogModule {}
