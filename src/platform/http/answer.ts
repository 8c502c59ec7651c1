import type { FastifyReply } from 'fastify';

export const JSON_TYPE = 'application/json; charset=utf-8';

/** A response that is already serialized, so that one value can answer many requests. */
export class Answer {
  constructor(
    readonly status: number,
    readonly headers: Readonly<Record<string, string>>,
    readonly body: string,
  ) {}

  static json(status: number, value: unknown, headers?: Record<string, string>): Answer {
    return new Answer(status, { 'content-type': JSON_TYPE, ...headers }, JSON.stringify(value));
  }

  send(reply: FastifyReply): FastifyReply {
    return reply.code(this.status).headers(this.headers).send(this.body);
  }

  /**
   * Answers from a guard and ends the request there. Nest turns a guard's `false` into a thrown
   * exception, which costs more than serving a buy; a promise that never settles is just collected.
   */
  halt(reply: FastifyReply): Promise<never> {
    void this.send(reply);
    return new Promise(() => undefined);
  }
}
