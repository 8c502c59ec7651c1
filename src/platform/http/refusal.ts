import { STATUS_CODES } from 'node:http';
import type { FastifyReply } from 'fastify';
import { Answer } from './answer.js';

export const STATUS_BY_CODE = {
  invalid_request: 400,
  unauthenticated: 401,
  forbidden: 403,
  not_found: 404,
  request_timeout: 408,
  sold_out: 409,
  not_started: 409,
  paused: 409,
  ended: 409,
  sale_started: 409,
  sale_open: 409,
  stock_in_use: 409,
  adjustment_conflict: 409,
  hold_expired: 409,
  cancelled: 409,
  already_paid: 409,
  amount_mismatch: 409,
  condition_failed: 409,
  payload_too_large: 413,
  rate_limited: 429,
  headers_too_large: 431,
  internal_error: 500,
  unavailable: 503,
} as const;

export type RefusalCode = keyof typeof STATUS_BY_CODE;

/** How many refusals of each code this process has sent. */
export const REFUSAL_COUNTS = new Map(
  Object.keys(STATUS_BY_CODE).map((code) => [code, { sent: 0 }]),
);

export interface FieldError {
  readonly field: string;
  readonly message: string;
}

/** An expected "no", as an RFC 9457 problem. Handlers return it; they throw only for faults. */
export class Refusal extends Answer {
  private readonly count?: { sent: number };

  constructor(
    readonly code: RefusalCode,
    readonly detail: string,
    { errors, headers }: { errors?: FieldError[]; headers?: Record<string, string> } = {},
  ) {
    const status = STATUS_BY_CODE[code];
    super(
      status,
      {
        'content-type': 'application/problem+json; charset=utf-8',
        'cache-control': 'no-store',
        ...headers,
      },
      JSON.stringify({ title: STATUS_CODES[status], status, code, detail, errors }),
    );
    this.count = REFUSAL_COUNTS.get(code);
  }

  override send(reply: FastifyReply): FastifyReply {
    if (!reply.raw.headersSent) this.countAsSent();
    return super.send(reply);
  }

  countAsSent(): void {
    if (this.count) this.count.sent++;
  }
}

/** Carries a refusal out of code that cannot return one, such as a pipe or a body parser. */
export class RefusalError extends Error {
  constructor(readonly refusal: Refusal) {
    super(refusal.detail);
  }
}

export function invalid(...errors: FieldError[]): Refusal {
  const detail = errors.map(({ message }) => message).join('; ');
  return new Refusal('invalid_request', detail, { errors });
}

export function notFound(what: string): Refusal {
  return new Refusal('not_found', `There is no such ${what}.`);
}

export function unavailable(cause: string): Refusal {
  return new Refusal('unavailable', `${cause} Try again.`, { headers: { 'retry-after': '1' } });
}
