import { createHistogram } from 'node:perf_hooks';
import type { ApiClient } from '../api-client.js';

export const NO_ANSWER = 'no answer';
/** A target that has failed this often is down, and more clicks would only prolong the wait. */
const MAX_UNANSWERED = 1000;

export interface Buyer {
  id: string;
  token: string;
}

/** Buyers who click Buy again and again, and a record of all that they were told. */
export class Crowd {
  /** How often each answer came, such as `201 confirmed` or `409 sold_out`. */
  readonly outcomes = new Map<string, number>();
  /** The id of the first purchase that each winner was shown, by buyer. */
  readonly wins = new Map<string, string>();
  readonly latencyMicros = createHistogram();
  /** Answers to a winner's later clicks that were not the same purchase. */
  contradictions = 0;
  private turn = 0;

  constructor(
    private readonly targets: readonly ApiClient[],
    private readonly saleId: string,
    private readonly clicksEach: number,
  ) {}

  async run(buyers: readonly Buyer[], connections: number, stop: AbortSignal): Promise<void> {
    const queue = buyers.values();
    const serveQueue = async () => {
      for (const buyer of queue) {
        if (stop.aborted || (this.outcomes.get(NO_ANSWER) ?? 0) >= MAX_UNANSWERED) return;
        await this.clickAway(buyer);
      }
    };
    await Promise.all(Array.from({ length: connections }, serveQueue));
  }

  /** Each click goes to the next target, so that a buyer's retries meet other replicas. */
  private async clickAway(buyer: Buyer): Promise<void> {
    const path = `/v1/sales/${this.saleId}/purchases`;
    const first = this.turn++;
    for (let click = 0; click < this.clicksEach; click++) {
      const target = this.targets[(first + click) % this.targets.length];
      const startedMs = performance.now();
      const reply = await target?.send('POST', path, buyer.token).catch(() => undefined);
      this.latencyMicros.record(Math.ceil((performance.now() - startedMs) * 1000));
      const outcome = reply ? this.read(buyer, reply.status, reply.text) : NO_ANSWER;
      this.outcomes.set(outcome, (this.outcomes.get(outcome) ?? 0) + 1);
    }
  }

  private read(buyer: Buyer, status: number, text: string): string {
    const body = parse(text);
    const earlier = this.wins.get(buyer.id);
    if (earlier && (status < 300 ? body.id !== earlier || status === 201 : status === 409)) {
      this.contradictions++;
    }
    if (status >= 300) return `${status} ${body.code ?? 'error'}`;
    if (!earlier && body.id) this.wins.set(buyer.id, body.id);
    return `${status} ${status === 200 ? 'already theirs' : body.status}`;
  }
}

function parse(text: string): { id?: string; status?: string; code?: string } {
  try {
    return (JSON.parse(text) as object | null) ?? {};
  } catch {
    // A proxy's error page: its status says enough.
    return {};
  }
}
