export interface DeliveryPolicy {
  /** The writer delivers it before answering, and the relay only picks up what that missed. */
  readonly isInline: boolean;
  readonly timeoutMs: number;
  readonly retryDelayMs: (attempts: number) => number;
  readonly giveUpAfterMs?: number;
}

/** For keeping our own stores in step: in force when the write is answered, and never given up. */
export const INLINE: DeliveryPolicy = { isInline: true, timeoutMs: 1000, retryDelayMs: () => 500 };

/** Messages are delivered at least once and in any order, so subscribers must be idempotent. */
export class Topic<Payload> {
  declare readonly payload: Payload;

  constructor(
    readonly name: string,
    readonly policy: DeliveryPolicy,
  ) {}
}

export interface Envelope<Payload = unknown> {
  readonly id: string;
  readonly topic: string;
  readonly payload: Payload;
}
