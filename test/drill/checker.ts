import type { Shop } from '../support/index.js';
import { type Entry, type Journal, succeeded } from './journal.js';
import { isLive, readPostgres } from './stores.js';

/** Whether Redis may still have been behind Postgres for a request. */
export type InDoubt = (entry: Entry) => boolean;

interface Sale {
  id: string;
  /** As it was created. */
  stock: number;
}

const total = (adjustments: { delta: number }[]) => adjustments.reduce((n, a) => n + a.delta, 0);
const hasRepeats = (values: unknown[]) => new Set(values).size < values.length;

/** Holds all that clients were told of a sale against itself and Postgres. Gives the violations. */
export async function checkSale(shop: Shop, journal: Journal, sale: Sale, inDoubt?: InDoubt) {
  const stored = await readPostgres(shop, sale.id);
  const tenures = tenuresIn(journal, sale);
  return [
    ...oversold(stored),
    ...overpromised(journal, sale, tenures),
    ...brokenPromises(journal, sale, stored),
    ...unsafeBuys(journal, sale, tenures, inDoubt),
    ...unsafePayments(journal, sale, stored),
    ...unsafeAdjustments(journal, sale, stored),
    ...staleLists(journal, sale, inDoubt),
  ];
}

/** For each answer that showed a live purchase, the time through which it must have stayed live. */
function tenuresIn(journal: Journal, sale: Sale) {
  const releases = journal.of(sale.id, 'cancel', 'expire');
  return journal
    .promises(sale.id)
    .filter(({ body }) => isLive(body))
    .map(({ body: { id, buyerId, status, expiresAt }, answeredAt }) => ({
      id,
      buyerId,
      from: answeredAt,
      until: Math.min(
        status === 'reserved' ? Date.parse(expiresAt) : Infinity,
        ...releases.filter(({ purchaseId }) => purchaseId === id).map(({ sentAt }) => sentAt),
      ),
    }));
}

type Tenures = ReturnType<typeof tenuresIn>;

function* oversold({ stock, purchases }) {
  const buyers = purchases.filter(isLive).map(({ buyer_id }) => buyer_id);
  if (buyers.length > stock) yield `oversold: ${buyers.length} live purchases of ${stock} units`;
  if (hasRepeats(buyers)) yield 'a buyer has two live purchases';
}

/** An oversell that later expiries have covered up still shows in what people were told. */
function* overpromised(journal: Journal, sale: Sale, tenures: Tenures) {
  const adjustments = journal.of(sale.id, 'adjust');
  for (const { from: at } of tenures) {
    const inForce = adjustments
      .filter((e) => (e.adjustment.delta > 0 ? e.sentAt <= at : succeeded(e) && e.answeredAt <= at))
      .map(({ adjustment }) => adjustment);
    const mostStock = sale.stock + total([...new Set(inForce)]);
    const current = tenures.filter(({ from, until }) => from <= at && at < until);
    const buyers = [...new Map(current.map(({ id, buyerId }) => [id, buyerId])).values()];
    if (buyers.length > mostStock)
      yield `oversold: ${buyers.length} were promised ${mostStock} units`;
    if (hasRepeats(buyers)) yield 'a buyer was promised two units at once';
  }
}

function* brokenPromises(journal: Journal, sale: Sale, { purchases }) {
  const toCancel = new Set(journal.of(sale.id, 'cancel').map(({ purchaseId }) => purchaseId));
  for (const { body: told } of journal.promises(sale.id)) {
    const row = purchases.find(({ id }) => id === told.id);
    const mayBe = {
      reserved: ['reserved', 'confirmed', 'expired'],
      confirmed: ['confirmed'],
      // The answer to a repeated payment shows the purchase as it is by then.
      cancelled: [],
    }[told.status]?.concat(toCancel.has(told.id) ? ['cancelled'] : []);
    if (
      !mayBe?.includes(row?.status) ||
      row.buyer_id !== told.buyerId ||
      row.version < told.version
    ) {
      yield `lost: a client was told ${told.status}, and Postgres has ${row?.status ?? 'nothing'}`;
    }
  }
}

function* unsafeBuys(journal: Journal, sale: Sale, tenures: Tenures, inDoubt?: InDoubt) {
  const buys = journal.of(sale.id, 'buy');
  const wonIds = buys.filter(({ status }) => status === 201).map(({ body }) => body.id);
  if (hasRepeats(wonIds)) yield 'one purchase was answered 201 twice';

  for (const buy of buys) {
    if (buy.status === 0 || buy.status === 503 || inDoubt?.(buy)) continue;
    const held = tenures.find(
      ({ buyerId, from, until }) =>
        buyerId === buy.buyerId && from <= buy.sentAt && buy.answeredAt < until,
    );
    if (held && buy.body.id !== held.id) {
      yield `a repeated buy got ${buy.status} ${buy.body.code}, and not the live purchase`;
    }
  }
}

function* unsafePayments(journal: Journal, sale: Sale, { purchases, payments }) {
  const accepted = payments.filter(({ outcome }) => outcome === 'accepted');
  if (hasRepeats(accepted.map(({ purchase_id }) => purchase_id))) yield 'a purchase was paid twice';

  for (const { purchaseId, reference, status, body } of journal.of(sale.id, 'pay')) {
    if (status !== 200 && status !== 409) continue;
    const told = status === 200 ? 'accepted' : body.code;
    const kept = payments.find((p) => p.purchase_id === purchaseId && p.reference === reference);
    const paidBy = purchases.find(({ id }) => id === purchaseId)?.payment_reference;
    if (kept?.outcome !== told || (paidBy === reference) !== (status === 200)) {
      yield `a payment was answered ${told}, and Postgres has ${kept?.outcome} and ${paidBy}`;
    }
  }
}

function* unsafeAdjustments(journal: Journal, sale: Sale, { stock, adjustments }) {
  const expected = sale.stock + total(adjustments);
  if (stock !== expected) yield `the stock is ${stock}, and its adjustments make ${expected}`;
  for (const { adjustment } of journal.of(sale.id, 'adjust').filter(succeeded)) {
    if (!adjustments.some(({ id }) => id === adjustment.id)) yield 'lost: a stock adjustment';
  }
}

function* staleLists(journal: Journal, sale: Sale, inDoubt?: InDoubt) {
  const promises = journal.promises(sale.id);
  for (const list of journal.of(sale.id, 'list').filter(succeeded)) {
    const { items } = list.body;
    if (items.some(({ buyerId }) => buyerId !== list.buyerId)) yield "a buyer read another's list";
    const isMissed = ({ body: told, answeredAt }: Entry) =>
      told.buyerId === list.buyerId &&
      answeredAt <= list.sentAt &&
      !items.some(({ id, version }) => id === told.id && version >= told.version);
    if (!inDoubt?.(list) && promises.some(isMissed)) {
      yield "stale: a buyer's list lacked a change that had been answered";
    }
  }
}
