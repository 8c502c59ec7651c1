import { STATUS_CODES } from 'node:http';
import type { Socket } from 'node:net';
import { FastifyAdapter } from '@nestjs/platform-fastify';
import type { ConnectionError, FastifyError, FastifyReply, FastifyRequest } from 'fastify';
import { parse } from 'secure-json-parse';
import type { Config } from '../config/config.js';
import { describe } from '../errors.js';
import { Answer } from './answer.js';
import { BODY_LIMIT_BYTES, KEEP_ALIVE_MS, MAX_ID_LENGTH, REQUEST_TIMEOUT_MS } from './limits.js';
import { Refusal, RefusalError, invalid } from './refusal.js';

/** Fastify with this service's limits, where a controller may return an `Answer`. */
export class HttpAdapter extends FastifyAdapter {
  constructor(config: Config) {
    super({
      bodyLimit: BODY_LIMIT_BYTES,
      keepAliveTimeout: KEEP_ALIVE_MS,
      requestTimeout: REQUEST_TIMEOUT_MS,
      http: { headersTimeout: REQUEST_TIMEOUT_MS, connectionsCheckingInterval: 1000 },
      routerOptions: { maxParamLength: MAX_ID_LENGTH * '%00%00%00'.length },
      trustProxy: config.TRUSTED_PROXIES ?? false,
      return503OnClosing: false,
      skipMiddie: true,
      clientErrorHandler: refuseUnreadable,
      frameworkErrors: (error: FastifyError, _request: FastifyRequest, reply: FastifyReply) =>
        void invalid({ field: 'url', message: error.message }).send(reply),
    });
  }

  /**
   * Nest always adds an `onResponse` hook, for a `setOnResponseHook` that nothing here calls, and
   * Fastify then listens to and times every response. This leaves that one hook out.
   */
  override setInstance<T>(instance: T): void {
    const fastify = instance as { addHook: (name: string, hook: unknown) => unknown };
    const addHook = fastify.addHook;
    fastify.addHook = function (name, hook) {
      if (name !== 'onResponse') return addHook.call(this, name, hook);
      fastify.addHook = addHook;
      return this;
    };
    super.setInstance(instance);
  }

  /** Every body is JSON whatever its declared type, since `curl -d` and `fetch` declare others. */
  override registerParserMiddleware(): void {
    const utf8 = new TextDecoder('utf-8', { fatal: true });
    const fastify = this.getInstance();
    // Fastify would refuse an empty or malformed type before any parser saw the body.
    fastify.addHook('onRequest', ({ headers }, _reply, done) => {
      if (headers['content-type'] !== undefined) headers['content-type'] = undefined;
      done();
    });
    fastify.removeAllContentTypeParsers();
    fastify.addContentTypeParser<Buffer>('*', { parseAs: 'buffer' }, (_request, bytes, done) => {
      let body: unknown;
      try {
        const text = utf8.decode(bytes).trim();
        // Some clients serialize the lack of a body as `null`.
        body = text && text !== 'null' ? parse(text) : undefined;
      } catch (error) {
        const message = `the body must be JSON in UTF-8: ${describe(error)}`;
        return done(new RefusalError(invalid({ field: 'body', message })));
      }
      done(null, body);
    });
  }

  override reply(reply: FastifyReply, body: unknown, status?: number) {
    return body instanceof Answer ? body.send(reply) : super.reply(reply, body, status);
  }
}

const UNREADABLE: Record<string, Refusal> = {
  ERR_HTTP_REQUEST_TIMEOUT: new Refusal('request_timeout', 'The request came too slowly.'),
  HPE_HEADER_OVERFLOW: new Refusal('headers_too_large', 'The headers are too large.'),
};

/** Node could not read a request at all, so there is only the socket to answer on. */
function refuseUnreadable(error: ConnectionError, socket: Socket): void {
  const refusal = UNREADABLE[error.code] ?? invalid({ field: 'request', message: error.message });
  const { status, headers, body } = refusal;
  const lines = [
    `HTTP/1.1 ${status} ${STATUS_CODES[status]}`,
    `content-type: ${headers['content-type']}`,
    `content-length: ${Buffer.byteLength(body)}`,
    'connection: close',
  ];
  if (socket.writable) {
    socket.write(`${lines.join('\r\n')}\r\n\r\n${body}`);
    refusal.countAsSent();
  }
  socket.destroy();
}
