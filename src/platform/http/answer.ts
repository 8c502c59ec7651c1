import type { OutgoingHttpHeaders } from 'node:http';
import type { FastifyReply } from 'fastify';

export const JSON_TYPE = 'application/json; charset=utf-8';

/** A response that is already serialized, so that one value can answer many requests. */
export class Answer {
  private byteLength?: number;

  constructor(
    readonly status: number,
    readonly headers: Readonly<Record<string, string>>,
    readonly body: string,
  ) {}

  static json(status: number, value: unknown, headers?: Record<string, string>): Answer {
    return new Answer(status, { 'content-type': JSON_TYPE, ...headers }, JSON.stringify(value));
  }

  /** Writes straight to Node's response: `reply.send` would parse the type and inspect the body. */
  send(reply: FastifyReply): FastifyReply {
    // The request ran out of time, and has had its answer.
    if (reply.raw.headersSent) return reply;
    const headers = Object.assign(reply.getHeaders(), this.headers);
    this.byteLength ??= Buffer.byteLength(this.body);
    headers['content-length'] = String(this.byteLength);
    // ASCII is the same in both, and Latin-1 is copied rather than encoded.
    const encoding = this.byteLength === this.body.length ? 'latin1' : 'utf8';
    const response = reply.raw.writeHead(this.status, headers as OutgoingHttpHeaders);
    // `end(body)` would add an empty chunk, and two chunks take Node's slower, vectored write.
    response.cork();
    response.write(this.body, encoding);
    response.uncork();
    response.end();
    return reply;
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
