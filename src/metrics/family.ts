interface Sample {
  readonly value: number;
  readonly labels?: Record<string, string | number>;
  /** Where it is not the family's own, as for a histogram's buckets. */
  readonly metricName?: string;
}

/** One metric's samples at one instant, in the shape that prom-client renders. */
export type Family = ReturnType<ReturnType<typeof familyOf>>;

export const PREFIX = 'flash_sale_';

function familyOf(type: 'counter' | 'gauge' | 'histogram') {
  return (name: string, help: string, samples: number | Sample[]) => ({
    name: PREFIX + name,
    help,
    type,
    aggregator: 'first',
    values: (typeof samples === 'number' ? [{ value: samples }] : samples).map((sample) => ({
      labels: {},
      ...sample,
    })),
  });
}

export const counter = familyOf('counter');
export const gauge = familyOf('gauge');
export const histogram = familyOf('histogram');

/** A sample for each entry, told apart by one label. */
export function by<Item>(
  label: string,
  entries: Iterable<readonly [string, Item]>,
  valueOf: (item: Item) => number,
): Sample[] {
  return [...entries].map(([key, item]) => ({ labels: { [label]: key }, value: valueOf(item) }));
}
