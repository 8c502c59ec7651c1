import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import type { Client, Shop } from '../support/index.js';
import { type Journal, succeeded } from './journal.js';

/**
 * A cached product that is renamed once. Its merchant does nothing else, so no later write can
 * hide an invalidation that was lost.
 */
export class Witness {
  private isRenamed = false;

  private constructor(
    private readonly staff: Client,
    private readonly path: string,
    private readonly journal: Journal,
  ) {}

  static async create(shop: Shop, journal: Journal) {
    const staff = shop.staff({ org: randomUUID() });
    const { body } = await staff.post('/v1/products', { name: 'Old', sku: 'WITNESS' });
    const witness = new Witness(staff, `/v1/products/${body.id}`, journal);
    await staff.get(witness.path);
    return witness;
  }

  async rename(replica: number) {
    const send = () => this.staff.on(replica).patch(this.path, { name: 'New' });
    this.isRenamed = succeeded(await this.journal.record({ kind: 'rename' }, replica, send));
  }

  /** Only a hit will do: a replica that goes round its cache may yet return to a stale entry. */
  async assertFresh(replica: number) {
    const send = () => this.staff.on(replica).get(this.path);
    const { headers, body } = await this.journal.record({ kind: 'read' }, replica, send);
    assert.match(String(headers?.['cache-status']), /hit/, 'the cache is not in use');
    if (this.isRenamed) assert.equal(body.name, 'New', 'the cache serves a stale product');
  }
}
