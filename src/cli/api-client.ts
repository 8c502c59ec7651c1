import { type Dispatcher, Pool } from 'undici';
import { SetupError, describe } from '../platform/errors.js';

const TIMEOUT_MS = 30_000;

export interface Reply {
  status: number;
  text: string;
}

/** The service's HTTP API at one address. */
export class ApiClient {
  private readonly pool: Pool;
  private readonly basePath: string;

  constructor(readonly url: string) {
    const { origin, pathname } = new URL(url);
    this.pool = new Pool(origin, { headersTimeout: TIMEOUT_MS, bodyTimeout: TIMEOUT_MS });
    this.basePath = pathname.replace(/\/$/, '');
  }

  /** Gives the body of a success, and throws on anything else. */
  async call<Body>(method: string, path: string, token: string, body?: object): Promise<Body> {
    const { status, text } = await this.send(method, path, token, body).catch((error: unknown) => {
      throw new SetupError(`${this.url} did not answer: ${describe(error)}`);
    });
    if (status < 300) return JSON.parse(text) as Body;
    throw new SetupError(`${this.url} answered ${method} ${path} with ${status}:`, [
      text.slice(0, 500),
      ...(status === 401 ? ["Are the JWT_ settings here the same as the service's?"] : []),
    ]);
  }

  /** Every item of a list. `query` filters it. */
  async *list<Item>(path: string, token: string, query: Record<string, string> = {}) {
    const parameters = new URLSearchParams({ ...query, limit: '500' });
    for (;;) {
      type Page = { items: Item[]; nextCursor: string | null };
      const page = await this.call<Page>('GET', `${path}?${parameters.toString()}`, token);
      yield* page.items;
      if (page.nextCursor === null) return;
      parameters.set('cursor', page.nextCursor);
    }
  }

  /** Uses undici's callbacks, which spare a crowd the cost of a stream for each reply. */
  send(method: Dispatcher.HttpMethod, path: string, token: string, body?: object): Promise<Reply> {
    const headers = ['authorization', `Bearer ${token}`];
    if (body) headers.push('content-type', 'application/json');
    return new Promise((resolve, reject) => {
      let status = 0;
      const chunks: Buffer[] = [];
      this.pool.dispatch(
        { method, path: this.basePath + path, headers, body: body && JSON.stringify(body) },
        {
          onRequestStart: () => {},
          onResponseStart: (_, statusCode) => void (status = statusCode),
          onResponseData: (_, chunk) => void chunks.push(chunk),
          onResponseEnd: () => resolve({ status, text: Buffer.concat(chunks).toString() }),
          onResponseError: (_, error) => reject(error),
        },
      );
    });
  }
}
