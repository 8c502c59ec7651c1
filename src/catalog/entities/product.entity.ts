import { Column, Entity, Index, PrimaryGeneratedColumn } from 'typeorm';
import { Ordinal } from '../../platform/database/columns.js';

@Entity('products')
@Index('products_by_org', ['org', 'ordinal'])
export class Product {
  @PrimaryGeneratedColumn('uuid', { primaryKeyConstraintName: 'products_pkey' })
  id!: string;

  @Ordinal()
  ordinal!: number;

  @Column('text')
  org!: string;

  @Column('text')
  name!: string;

  @Column('text')
  sku!: string;

  @Column('text', { nullable: true })
  description!: string | null;
}
