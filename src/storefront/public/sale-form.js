import { call, listAll } from './api.js';
import { $, onAction } from './dom.js';
import { minorDigits } from './format.js';

const HOUR_MS = 3_600_000;
const form = $('#sale-form');
const fields = form.elements;
const notice = $('.notice', form);
const currency = () => fields.currency.value.toUpperCase();

export function offerNewSale(onCreated) {
  onAction($('#new-sale'), notice, open);
  form.addEventListener('input', adapt);
  fields.cancel.addEventListener('click', () => $('#sale-dialog').close());
  onAction(form, notice, async () => {
    onCreated(await createSale());
    $('#sale-dialog').close();
  });
}

async function open() {
  form.reset();
  fields.productId.replaceChildren(new Option('A new product', ''));
  fields.startsAt.value = localTime(Date.now());
  fields.endsAt.value = localTime(Date.now() + HOUR_MS);
  adapt();
  $('#sale-dialog').showModal();
  (await listAll('products')).forEach(addProduct);
}

/** The browser then refuses a price with more decimals than its currency has. */
function adapt() {
  fields.price.step = `1e-${minorDigits(currency())}`;
  fields.newProduct.disabled = fields.productId.value !== '';
}

function addProduct({ id, name, sku }) {
  fields.productId.append(new Option(`${name} · ${sku}`, id));
}

async function createSale() {
  if (fields.productId.value === '') {
    const product = await call('POST', 'products', {
      name: fields.productName.value,
      sku: fields.sku.value,
    });
    // Picked at once, so that correcting a refused sale does not create the product twice.
    addProduct(product);
    fields.productId.value = product.id;
    adapt();
  }
  return call('POST', 'sales', {
    productId: fields.productId.value,
    stock: fields.stock.valueAsNumber,
    priceMinor: Math.round(fields.price.valueAsNumber * 10 ** minorDigits(currency())),
    currency: currency(),
    holdSeconds: fields.holdSeconds.valueAsNumber || null,
    startsAt: new Date(fields.startsAt.value),
    endsAt: new Date(fields.endsAt.value),
  });
}

function localTime(ms) {
  return new Date(ms - new Date(ms).getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}
