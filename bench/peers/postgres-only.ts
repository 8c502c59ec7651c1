// The simplest durable design: one prepared statement a click, with no Redis and no rate limit.
import { Controller, Module, Param, Post, Req, Res, UseGuards } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import pg from 'pg';
import { type Buyer, SOLD_OUT } from './shared/bodies.js';
import { AuthGuard, type SignedIn, serve } from './shared/fastify.js';
import { type PurchaseRow, pool, purchaseFrom } from './shared/postgres.js';

const UNIQUE_VIOLATION = '23505';

const BUY = `
  WITH held AS (
    SELECT id, buyer_id, purchased_at FROM purchases WHERE sale_id = $1 AND buyer_id = $2
  ), taken AS (
    UPDATE sales SET remaining = remaining - 1
    WHERE id = $1 AND remaining > 0 AND now() >= starts_at AND now() < ends_at
      AND NOT EXISTS (SELECT FROM held)
    RETURNING id
  ), won AS (
    INSERT INTO purchases SELECT gen_random_uuid(), id, $2, $3 FROM taken
    RETURNING id, buyer_id, purchased_at
  )
  SELECT *, (SELECT body FROM sales WHERE id = $1)
  FROM (SELECT 200 AS status, * FROM held UNION ALL SELECT 201, * FROM won) AS outcome`;

type Outcome = (PurchaseRow & { status: number }) | undefined;

async function buy(saleId: string, buyer: Buyer): Promise<Outcome> {
  const values = [saleId, buyer.sub, buyer.email];
  try {
    return (await pool.query<NonNullable<Outcome>>({ name: 'buy', text: BUY, values })).rows[0];
  } catch (error) {
    // The same buyer's other click committed first, so the next attempt finds that purchase.
    if (error instanceof pg.DatabaseError && error.code === UNIQUE_VIOLATION) {
      return buy(saleId, buyer);
    }
    throw error;
  }
}

@Controller('v1')
class BuyController {
  @Post('sales/:id/purchases')
  @UseGuards(AuthGuard)
  async buy(@Param('id') id: string, @Req() { user }: SignedIn, @Res() reply: FastifyReply) {
    const row = await buy(id, user);
    reply.status(row?.status ?? SOLD_OUT.status).send(row ? purchaseFrom(row) : SOLD_OUT);
  }
}

@Module({ controllers: [BuyController] })
class PostgresOnlyModule {}

await serve(PostgresOnlyModule);
