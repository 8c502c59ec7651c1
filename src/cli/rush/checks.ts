import type { PurchaseView } from '../../purchases/purchase.view.js';
import type { AuditView } from '../../purchases/stock.view.js';
import { type Crowd, NO_ANSWER } from './crowd.js';

export type Holding = Pick<PurchaseView, 'id' | 'buyerId'>;

export interface Check {
  passed: boolean;
  claim: string;
  found: string;
}

export const count = (number: number): string => Math.round(number).toLocaleString('en');

/** Holds what the crowd was told against what the service has stored. */
export function check(
  { wins, outcomes, contradictions }: Crowd,
  expectedWinners: number,
  stored: readonly Holding[],
  audit: AuditView,
): Check[] {
  const purchases = new Set(wins.values()).size;
  const matching = stored.filter(({ id, buyerId }) => wins.get(buyerId) === id).length;
  const answers = (isOfKind: (outcome: string) => boolean) =>
    [...outcomes].reduce((sum, [outcome, times]) => sum + (isOfKind(outcome) ? times : 0), 0);
  const failures = answers((outcome) => outcome === NO_ANSWER || outcome.startsWith('5'));
  const strange = answers(
    (outcome) => /^[34]/.test(outcome) && !/^(409 sold_out|429)/.test(outcome),
  );

  return [
    {
      claim: `Exactly ${count(expectedWinners)} won, each a purchase of their own`,
      passed: wins.size === expectedWinners && purchases === wins.size,
      found: `${count(wins.size)} winners of ${count(purchases)} purchases`,
    },
    {
      claim: 'The sale lists those purchases and no others',
      passed: matching === wins.size && matching === stored.length,
      found: `${count(stored.length)} listed, ${count(matching)} of them the winners'`,
    },
    {
      claim: "A winner's later clicks returned the same purchase",
      passed: contradictions === 0,
      found: `${count(contradictions)} did not`,
    },
    {
      claim: 'Every click was answered, and none with a 5xx',
      passed: failures === 0,
      found: `${count(failures)} failed`,
    },
    {
      claim: 'Nobody was refused but for stock or their rate limit',
      passed: strange === 0,
      found: `${count(strange)} other refusals`,
    },
    {
      claim: 'The audit is consistent, with every unit accounted for',
      passed:
        audit.consistent &&
        audit.confirmed === expectedWinners &&
        audit.remaining === audit.stock - expectedWinners,
      found: 'see the audit above',
    },
  ];
}
