import { Message } from '../platform/bus/message.js';
import { Answer, JSON_TYPE } from '../platform/http/answer.js';
import type { Refusal } from '../platform/http/refusal.js';

type AsJson<T> = T extends Date ? string : T extends object ? { [K in keyof T]: AsJson<T[K]> } : T;

const HIT = { 'content-type': JSON_TYPE, 'cache-status': 'flash-sale; hit' };
const MISS = { 'content-type': JSON_TYPE, 'cache-status': 'flash-sale; fwd=miss' };

/** A query's answer as JSON text, hit or miss, so that the two cannot differ. */
export class Cached<Value = unknown> extends Answer {
  constructor(json: string, isHit: boolean) {
    super(200, isHit ? HIT : MISS, json);
  }

  get value(): AsJson<Value> {
    return JSON.parse(this.body) as AsJson<Value>;
  }
}

export type Lookup<Value = unknown> = Cached<Value> | Refusal;

/** A query whose handler carries `@Cache`. Refusals pass through, and are not stored. */
export abstract class CachedQuery<Value, Sender = void> extends Message<
  Lookup<Value>,
  Sender,
  Value | Refusal
> {}
