import { call, poll } from './api.js';
import { readAvailability, showState } from './availability.js';
import { StockChart } from './chart.js';
import { $, element, onAction, say } from './dom.js';
import { count, moment } from './format.js';
import { offerNewSale } from './sale-form.js';

const AUDITED = {
  remaining: 'Remaining',
  pending: 'Pending',
  reserved: 'Reserved',
  confirmed: 'Confirmed',
};

const picker = $('#picked-sale');
const notice = $('#console-notice');
const chart = new StockChart();
const sales = new Map();
const picked = () => sales.get(picker.value);

/** Kept until it is answered, so that sending it again cannot add the units twice. */
let unanswered;

export function openConsole(newestFirst) {
  $('#staff').hidden = false;
  newestFirst.toReversed().forEach(add);
  showPicked();
  picker.addEventListener('change', showPicked);
  onAction($('#pause'), notice, togglePause);
  onAction($('#restock'), notice, restock);
  onAction($('#audit'), notice, audit);
  offerNewSale((sale) => {
    add(sale);
    showPicked();
  });
  void poll(500, watchStock, () => showState($('#console-state'), 'unknown'));
}

function add(sale) {
  sales.set(sale.id, sale);
  picker.prepend(new Option(`${sale.product.name} · ${moment(sale.startsAt)}`, sale.id));
  picker.value = sale.id;
}

function showPicked() {
  picker.hidden = $('#console').hidden = !picked();
  chart.clear();
  $('#audit-counts').replaceChildren();
  for (const node of [notice, $('#remaining'), $('#of-stock')]) say(node);
  if (picked()) revise(picked());
}

function revise(sale) {
  sales.set(sale.id, sale);
  say($('#pause'), picked().paused ? 'Resume' : 'Pause');
}

async function watchStock() {
  const sale = picked();
  if (!sale) return;
  if (!sale.published) return showState($('#console-state'), 'unpublished');
  const { state, remaining } = await readAvailability(sale.id);
  if (sale !== picked()) return;

  const stock = Math.max(sale.stock, remaining);
  showState($('#console-state'), state);
  say($('#remaining'), count(remaining));
  say($('#of-stock'), `of ${count(stock)} left`);
  chart.add(remaining, stock);
}

async function togglePause() {
  const { id, paused } = picked();
  revise(await call('PATCH', `sales/${id}`, { paused: !paused }));
}

async function restock() {
  const form = $('#restock');
  const [saleId, delta] = [picker.value, form.elements.delta.valueAsNumber];
  if (unanswered?.saleId !== saleId || unanswered.delta !== delta) {
    unanswered = { id: randomUuid(), saleId, delta };
  }
  const sale = await call('POST', `sales/${saleId}/stock-adjustments`, {
    id: unanswered.id,
    delta,
  });
  unanswered = undefined;
  form.reset();
  revise(sale);
  say(notice, `Stock is now ${count(sale.stock)}.`, 'good');
}

async function audit() {
  const saleId = picker.value;
  const found = await call('GET', `sales/${saleId}/audit`);
  if (saleId !== picker.value) return;
  if (found.consistent) say(notice, 'Redis and Postgres agree.', 'good');
  else say(notice, 'Redis and Postgres differ. Audit again in a few seconds.', 'bad');
  $('#audit-counts').replaceChildren(
    ...Object.entries(AUDITED).flatMap(([field, label]) => [
      element('dt', label),
      element('dd', count(found[field])),
    ]),
  );
}

/** `crypto.randomUUID` is missing from pages served over plain HTTP. */
function randomUuid() {
  const digit = () => (crypto.getRandomValues(new Uint8Array(1))[0] % 16).toString(16);
  return 'xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx'.replaceAll('x', digit);
}
