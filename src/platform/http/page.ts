import { About, Field, Integer, Omittable } from './fields.js';

export class PageQuery {
  @Omittable()
  @Integer(1, 500, Number)
  readonly limit: number = 50;

  /** The ordinal of the last item seen. Lists seek to it, so a deep page costs what the first does. */
  @About('The `nextCursor` of the page before.')
  @Omittable()
  @Field({ type: 'string' }, 'the nextCursor of an earlier page', Number.isSafeInteger, ordinalIn)
  readonly cursor?: number;
}

/** A paging loop often begins with an empty cursor, which asks for the first page. */
function ordinalIn(cursor: string): number | undefined {
  if (cursor === '') return undefined;
  return Number(/^after:(\d+)$/.exec(Buffer.from(cursor, 'base64url').toString())?.[1]);
}

export interface Page<Item> {
  readonly items: Item[];
  readonly nextCursor: string | null;
}

export function withoutOrdinal<Row extends { ordinal: number }>({ ordinal: _, ...item }: Row) {
  return item;
}

/** `rows` holds up to `limit + 1` rows: the extra one shows that there is a next page. */
export function pageOf<Row extends { ordinal: number }, Item>(
  rows: Row[],
  { limit }: PageQuery,
  view: (row: Row) => Item,
): Page<Item> {
  const last = rows.length > limit ? rows[limit - 1] : undefined;
  return {
    items: rows.slice(0, limit).map(view),
    nextCursor: last ? Buffer.from(`after:${last.ordinal}`).toString('base64url') : null,
  };
}
