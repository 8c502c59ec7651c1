import type { MigrationInterface, QueryRunner } from 'typeorm';

export class Selling1798848000000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE outbox (
        id uuid PRIMARY KEY,
        topic text NOT NULL,
        payload json NOT NULL,
        created_at timestamptz NOT NULL DEFAULT now(),
        due_at timestamptz,
        attempts integer NOT NULL DEFAULT 0,
        last_error text
      );
      CREATE INDEX outbox_due ON outbox (topic, due_at);

      CREATE TABLE products (
        id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
        ordinal bigint GENERATED ALWAYS AS IDENTITY,
        org text NOT NULL,
        name text NOT NULL,
        sku text NOT NULL,
        description text
      );
      CREATE INDEX products_by_org ON products (org, ordinal);

      CREATE TABLE sales (
        id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
        ordinal bigint GENERATED ALWAYS AS IDENTITY,
        product_id uuid NOT NULL REFERENCES products,
        org text NOT NULL,
        store text,
        stock integer NOT NULL,
        price_minor bigint NOT NULL,
        list_price_minor bigint,
        currency text NOT NULL,
        starts_at timestamptz NOT NULL,
        ends_at timestamptz NOT NULL,
        finishes_at timestamptz NOT NULL,
        hold_seconds integer,
        paused boolean NOT NULL DEFAULT false,
        published boolean NOT NULL,
        had_opened boolean NOT NULL DEFAULT false,
        seq bigint NOT NULL DEFAULT 1,
        reserved integer NOT NULL DEFAULT 0,
        confirmed integer NOT NULL DEFAULT 0,
        CONSTRAINT sales_never_oversold CHECK (reserved + confirmed <= stock)
      ) WITH (fillfactor = 70);
      CREATE INDEX sales_in_order ON sales (ordinal);
      CREATE INDEX sales_by_org ON sales (org, ordinal);
      CREATE INDEX sales_by_store ON sales (org, store, ordinal);
      CREATE INDEX sales_by_product ON sales (product_id);
      CREATE INDEX sales_by_end ON sales (ends_at);
      CREATE INDEX sales_by_finish ON sales (finishes_at);

      CREATE TABLE stock_adjustments (
        sale_id uuid REFERENCES sales,
        id uuid,
        delta integer NOT NULL,
        created_at timestamptz NOT NULL DEFAULT now(),
        PRIMARY KEY (sale_id, id)
      );

      CREATE TABLE purchases (
        id uuid PRIMARY KEY,
        ordinal bigint GENERATED ALWAYS AS IDENTITY,
        sale_id uuid NOT NULL REFERENCES sales,
        seq bigint NOT NULL,
        buyer_id text COLLATE "C" NOT NULL,
        email text,
        org text NOT NULL,
        store text,
        sku text NOT NULL,
        status text COLLATE "C" NOT NULL,
        price_minor bigint NOT NULL,
        currency text NOT NULL,
        purchased_at timestamptz NOT NULL,
        expires_at timestamptz,
        paid_at timestamptz,
        cancelled_at timestamptz,
        payment_reference text,
        version integer NOT NULL DEFAULT 1,
        sold_booked_at timestamptz,
        cancel_booked_at timestamptz,
        CONSTRAINT purchases_status_known
          CHECK (status IN ('confirmed', 'reserved', 'rejected', 'expired', 'cancelled'))
      );
      CREATE UNIQUE INDEX purchases_one_live_a_buyer ON purchases (sale_id, buyer_id)
        WHERE status IN ('reserved', 'confirmed');
      CREATE INDEX purchases_by_seq ON purchases (sale_id, seq);
      CREATE INDEX purchases_by_status ON purchases (sale_id, status, ordinal);
      CREATE INDEX purchases_by_buyer ON purchases (buyer_id, ordinal);
      CREATE INDEX purchases_by_deadline ON purchases (expires_at) WHERE status = 'reserved';
      CREATE INDEX purchases_sold ON purchases (sold_booked_at) WHERE sold_booked_at IS NOT NULL;
      CREATE INDEX purchases_cancelled ON purchases (cancel_booked_at)
        WHERE cancel_booked_at IS NOT NULL;

      -- Keeps each sale's counts and seq in step with its purchases, once a statement.
      CREATE FUNCTION count_purchases() RETURNS trigger LANGUAGE plpgsql AS $$
      BEGIN
        IF TG_OP = 'UPDATE' THEN
          UPDATE sales s SET reserved = s.reserved - gone.reserved,
            confirmed = s.confirmed - gone.confirmed
          FROM (
            SELECT sale_id, count(*) FILTER (WHERE status = 'reserved') AS reserved,
              count(*) FILTER (WHERE status = 'confirmed') AS confirmed
            FROM old_rows GROUP BY sale_id) gone
          WHERE s.id = gone.sale_id;
        END IF;
        UPDATE sales s SET reserved = s.reserved + came.reserved,
          confirmed = s.confirmed + came.confirmed, seq = greatest(s.seq, came.seq)
        FROM (
          SELECT sale_id, max(seq) AS seq, count(*) FILTER (WHERE status = 'reserved') AS reserved,
            count(*) FILTER (WHERE status = 'confirmed') AS confirmed
          FROM new_rows GROUP BY sale_id) came
        WHERE s.id = came.sale_id;
        RETURN NULL;
      END $$;
      CREATE TRIGGER count_inserted AFTER INSERT ON purchases
        REFERENCING NEW TABLE AS new_rows EXECUTE FUNCTION count_purchases();
      CREATE TRIGGER count_updated AFTER UPDATE ON purchases
        REFERENCING OLD TABLE AS old_rows NEW TABLE AS new_rows EXECUTE FUNCTION count_purchases();

      CREATE TABLE payments (
        purchase_id uuid REFERENCES purchases,
        reference text,
        outcome text NOT NULL,
        amount_minor bigint NOT NULL,
        currency text NOT NULL,
        booked_at timestamptz NOT NULL,
        PRIMARY KEY (purchase_id, reference)
      );
      CREATE INDEX payments_booked ON payments (booked_at);

      CREATE TABLE books (
        id boolean PRIMARY KEY DEFAULT true CONSTRAINT books_single_row CHECK (id),
        opened_at timestamptz NOT NULL DEFAULT now(),
        closed_until timestamptz
      );
      INSERT INTO books DEFAULT VALUES;

      -- A function, because the read needs a snapshot taken after the lock.
      CREATE FUNCTION books_open_from() RETURNS timestamptz LANGUAGE plpgsql AS $$
      BEGIN
        PERFORM pg_advisory_xact_lock_shared(hashtext('flash-sale:books'));
        RETURN (SELECT closed_until FROM books);
      END $$;
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query(`
      DROP TABLE books, payments, purchases, stock_adjustments, sales, products, outbox;
      DROP FUNCTION books_open_from, count_purchases;
    `);
  }
}
