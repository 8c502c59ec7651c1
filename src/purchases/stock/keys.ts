/**
 * The hash tag is the id's first two digits. One sale's keys share a Cluster slot, sales spread
 * over 256 slots, and the tick can ask about many sales in one call.
 */
export function tagOf(saleId: string): string {
  return saleId.slice(0, 2);
}

/** In the order that every script takes them. */
export function keysOf(
  saleId: string,
): [meta: string, held: string, byBuyer: string, pending: string] {
  const prefix = `sale:{${tagOf(saleId)}}:${saleId}`;
  return [`${prefix}:meta`, `${prefix}:held`, `${prefix}:byBuyer`, `${prefix}:pending`];
}
