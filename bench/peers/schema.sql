CREATE TABLE sales (
  id uuid PRIMARY KEY,
  remaining integer NOT NULL CHECK (remaining >= 0),
  starts_at timestamptz NOT NULL,
  ends_at timestamptz NOT NULL,
  body json NOT NULL
);

CREATE TABLE purchases (
  id uuid PRIMARY KEY,
  sale_id uuid NOT NULL REFERENCES sales,
  buyer_id text NOT NULL,
  email text NOT NULL,
  purchased_at timestamptz NOT NULL DEFAULT now(),
  UNIQUE (buyer_id, sale_id)
);
