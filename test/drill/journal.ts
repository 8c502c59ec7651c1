export type Kind = 'buy' | 'pay' | 'cancel' | 'expire' | 'adjust' | 'rename' | 'read' | 'list';

export interface Intent {
  kind: Kind;
  saleId?: string;
  buyerId?: string;
  purchaseId?: string;
  reference?: string;
  adjustment?: { id: string; delta: number };
}

/** One request, and what its sender was told. Times are in ms since 1970. */
export interface Entry extends Intent {
  replica?: number;
  sentAt: number;
  /** Infinity until it is answered. */
  answeredAt: number;
  /** 0 if no answer came. */
  status: number;
  headers?;
  body?;
  error?: string;
}

export const now = () => performance.timeOrigin + performance.now();

export const succeeded = ({ status }: Entry) => status === 200 || status === 201;

/** All that the clients asked and heard, in the order of asking. */
export class Journal {
  readonly entries: Entry[] = [];

  async record(intent: Intent, replica: number | undefined, send: () => Promise<object>) {
    const entry: Entry = { ...intent, replica, sentAt: now(), answeredAt: Infinity, status: 0 };
    this.entries.push(entry);
    const answer = await send().catch((error) => ({ error: String(error) }));
    return Object.assign(entry, answer, { answeredAt: now() });
  }

  of(saleId: string, ...kinds: Kind[]) {
    return this.entries.filter((entry) => entry.saleId === saleId && kinds.includes(entry.kind));
  }

  /** The answers that showed a committed purchase. */
  promises(saleId: string) {
    return this.of(saleId, 'buy', 'pay', 'cancel').filter(succeeded);
  }
}
