import { call } from './api.js';
import { readAvailability, serverNow, showState } from './availability.js';
import { $, say } from './dom.js';
import { count, duration, money } from './format.js';
import { purchaseOutcome, refusalOutcome } from './outcomes.js';
import { token } from './session.js';

const BUTTON_LABELS = { pending: 'Check again', confirmed: 'Bought' };
const CLOSED_STATES = ['scheduled', 'paused', 'sold_out', 'ended'];

export class SaleCard {
  node = $('#card').content.firstElementChild.cloneNode(true);
  /** The buyer's latest purchase in this sale, as far as the page knows. */
  purchase;
  #sale;
  #availability;
  #refusal;
  #isBuying = false;

  constructor(sale) {
    this.update(sale);
    $('button', this.node).addEventListener('click', () => this.#buy());
  }

  update(sale) {
    this.#sale = sale;
    const { product, priceMinor, listPriceMinor, currency } = sale;
    this.#say('h3', product.name);
    this.#say('.description', product.description ?? '');
    this.#say('.price', money(priceMinor, currency));
    this.#say('s', listPriceMinor > priceMinor ? money(listPriceMinor, currency) : '');
  }

  get isInView() {
    const { top, bottom } = this.node.getBoundingClientRect();
    return bottom > -innerHeight / 2 && top < innerHeight * 1.5;
  }

  async refresh() {
    try {
      const before = this.#availability?.state;
      this.#availability = await readAvailability(this.#sale.id);
      // "Sold out" or "not yet" would mislead once the sale has opened.
      const hasOpened = this.#availability.state === 'open' && CLOSED_STATES.includes(before);
      if (hasOpened) this.#refusal = undefined;
    } catch (error) {
      if (this.#availability) this.#availability.state = 'unknown';
      throw error;
    } finally {
      this.draw();
    }
  }

  draw() {
    const status = this.purchase?.status;
    this.#say('button', this.#isBuying ? 'Buying…' : (BUTTON_LABELS[status] ?? 'Buy'));
    $('button', this.node).disabled = status === 'confirmed';
    if (this.#refusal) this.#say('.notice', ...this.#refusal);
    if (!this.#availability) return;

    if (!this.#refusal)
      this.#say('.notice', ...(this.purchase ? purchaseOutcome(this.purchase) : []));
    const { state, remaining } = this.#availability;
    const stock = Math.max(this.#sale.stock, remaining);
    this.node.dataset.state = state;
    showState($('.badge', this.node), state);
    Object.assign($('progress', this.node), { max: stock || 1, value: remaining });
    this.#say('.stock', `${count(remaining)} of ${count(stock)} left`);
    this.#say('.countdown', this.#countdown());
  }

  #countdown() {
    const [startsInMs, endsInMs] = [this.#sale.startsAt, this.#sale.endsAt].map(
      (time) => Date.parse(time) - serverNow(),
    );
    if (endsInMs <= 0) return '';
    return startsInMs > 0 ? `Starts in ${duration(startsInMs)}` : `Ends in ${duration(endsInMs)}`;
  }

  /** Allowed in every state: the page's view is up to a second old, and the service decides. */
  async #buy() {
    if (this.#isBuying) return;
    if (!token()) {
      this.#refusal = ['Sign in first, with a token.', 'wait'];
      return $('#sign-in input').focus();
    }
    this.#isBuying = true;
    this.#refusal = undefined;
    this.draw();
    try {
      this.purchase = await call('POST', `sales/${this.#sale.id}/purchases`);
    } catch (problem) {
      this.purchase = undefined;
      this.#refusal = refusalOutcome(problem);
    }
    this.#isBuying = false;
    this.draw();
  }

  #say(selector, text, tone) {
    say($(selector, this.node), text, tone);
  }
}
