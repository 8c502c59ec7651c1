/**
 * The hash tag is the id's first two digits. One sale's keys share a Cluster slot, sales spread
 * over 256 slots, and the tick can ask about many sales in one call.
 */
export function tagOf(saleId: string): string {
  return saleId.slice(0, 2);
}

/** In the order that the scripts take them. */
const PARTS = ['meta', 'held', 'byBuyer', 'pending'] as const;

export function keyOf(saleId: string, part: (typeof PARTS)[number]): string {
  return `sale:{${tagOf(saleId)}}:${saleId}:${part}`;
}

export function keysOf(saleId: string): string[] {
  return PARTS.map((part) => keyOf(saleId, part));
}
