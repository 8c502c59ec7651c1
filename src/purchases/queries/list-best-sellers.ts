import { CachedQuery } from '../../cache/cached.js';
import { Cache } from '../../cache/decorators.js';
import { AllScope } from '../../cache/scopes.js';
import { Handles } from '../../platform/bus/message.js';
import { Database } from '../../platform/database/database.js';
import { BestSellerView, BestSellersView } from '../ranking/best-sellers.view.js';
import { Ranking } from '../ranking/ranking.js';

const COUNT = 50;

export class ListBestSellers extends CachedQuery<BestSellersView> {}

@Handles(ListBestSellers)
export class ListBestSellersHandler {
  constructor(
    private readonly ranking: Ranking,
    private readonly database: Database,
  ) {}

  @Cache('stock.best-sellers', AllScope, { hotMs: 250, hotOnly: true })
  async execute() {
    const items = await this.database.query<BestSellerView>(
      `SELECT rank, id AS "productId", name
       FROM unnest($1::uuid[]) WITH ORDINALITY AS ranked (id, rank) JOIN products USING (id)
       ORDER BY rank`,
      [await this.ranking.top(COUNT)],
    );
    return { items };
  }
}
