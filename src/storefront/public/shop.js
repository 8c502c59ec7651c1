import { list, poll, read, request } from './api.js';
import { $, onAction, say } from './dom.js';
import { SaleCard } from './sale-card.js';

const HOUR_MS = 3_600_000;
const notice = $('#shop-notice');
const cards = new Map();
let purchases = [];
let pages = 1;
let endsAfter;

/** By the server's clock, and on the hour so that every visitor shares one cached list. */
async function startOfHour() {
  const now = Date.parse((await request('sales?limit=1')).headers.get('date'));
  return new Date(now - (now % HOUR_MS)).toISOString();
}

async function refreshSales() {
  endsAfter ??= await startOfHour();
  const { items, hasMore } = await list(read, 'sales', { endsAfter, limit: 24 }, pages);
  for (const [id, card] of cards) {
    if (items.some((sale) => sale.id === id)) continue;
    card.node.remove();
    cards.delete(id);
  }
  items.forEach(place);
  $('#more-sales').hidden = !hasMore;
  say(notice, items.length > 0 ? '' : 'Nothing is on sale just now.');
}

/** Cards that are there stay put, or a click or the focus could be lost. */
function place(sale, index) {
  if (cards.has(sale.id)) return cards.get(sale.id).update(sale);
  const card = new SaleCard(sale);
  card.purchase = purchases.find(({ saleId }) => saleId === sale.id);
  cards.set(sale.id, card);
  $('#cards').insertBefore(card.node, $('#cards').children[index] ?? null);
}

const cardsInView = () => [...cards.values()].filter((card) => card.isInView);

/** `latestFirst` is the buyer's own purchases. */
export function showPurchases(latestFirst) {
  purchases = latestFirst;
  for (const [id, card] of cards) card.purchase ??= purchases.find(({ saleId }) => saleId === id);
}

export function openShop() {
  const complain = (error) => say(notice, error.message, 'wait');
  void poll(3000, refreshSales, complain);
  void poll(750, () => Promise.all(cardsInView().map((card) => card.refresh())), complain);
  setInterval(() => cardsInView().forEach((card) => card.draw()), 200);
  onAction($('#more-sales'), notice, () => {
    pages++;
    return refreshSales();
  });
}
