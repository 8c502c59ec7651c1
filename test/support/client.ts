import type { Replica } from './replica.js';

type Headers = Record<string, string>;

/** One caller's view of the shop. Each request goes to the next serving replica, unless pinned. */
export class Client {
  constructor(
    private readonly pickReplica: (index?: number) => Replica,
    readonly token?: string,
    /** The token's subject. */
    readonly id?: string,
    private readonly replicaIndex?: number,
  ) {}

  on(replicaIndex?: number) {
    return new Client(this.pickReplica, this.token, this.id, replicaIndex);
  }

  get(path: string, body?: unknown, headers?: Headers) {
    return this.request('GET', path, body, headers);
  }

  post(path: string, body?: unknown, headers?: Headers) {
    return this.request('POST', path, body, headers);
  }

  patch(path: string, body?: unknown, headers?: Headers) {
    return this.request('PATCH', path, body, headers);
  }

  delete(path: string, body?: unknown, headers?: Headers) {
    return this.request('DELETE', path, body, headers);
  }

  buy(saleId: string) {
    return this.post(`/v1/sales/${saleId}/purchases`);
  }

  /** A string or a Buffer is sent as it is. Any body is labelled JSON, unless `headers` differ. */
  async request(method: string, path: string, body?: unknown, headers: Headers = {}) {
    const isRaw = typeof body === 'string' || Buffer.isBuffer(body);
    const response = await this.pickReplica(this.replicaIndex).http.request({
      method,
      path,
      body: isRaw ? body : JSON.stringify(body),
      headers: {
        ...(this.token !== undefined && { authorization: `Bearer ${this.token}` }),
        ...(body !== undefined && { 'content-type': 'application/json' }),
        ...Object.fromEntries(Object.entries(headers).map(([k, v]) => [k.toLowerCase(), v])),
      },
    });
    // Not `text()`, which would hide a byte order mark.
    const text = Buffer.from(await response.body.arrayBuffer()).toString();
    const isJson = text !== '' && /json/.test(String(response.headers['content-type']));
    return {
      status: response.statusCode,
      headers: response.headers,
      body: isJson ? JSON.parse(text) : undefined,
      text,
    };
  }
}
