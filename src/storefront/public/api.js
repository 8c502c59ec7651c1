import { token } from './session.js';

const TIMEOUT_MS = 15_000;
const NO_ANSWER = { code: 'unavailable', detail: 'The shop did not answer. Try again.' };

export class Problem extends Error {
  constructor({ code, detail }, headers) {
    super(detail);
    this.code = code;
    this.retryAfterSeconds = Number(headers?.get('retry-after') ?? 0);
  }
}

/** Gives the response, or throws a `Problem`. */
export async function request(path, options) {
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  const response = await fetch(`v1/${path}`, { cache: 'no-store', signal, ...options }).catch(
    () => {
      throw new Problem(NO_ANSWER);
    },
  );
  if (response.ok) return response;
  // A balancer's own error page is not a problem document.
  throw new Problem(await response.json().catch(() => NO_ANSWER), response.headers);
}

/** Sends no token, so it costs the buyer none of their quota. */
export const read = async (path) => (await request(path)).json();

export function signedRequest(method, path, body, accept = 'application/json') {
  const headers = {
    accept,
    authorization: `Bearer ${token()}`,
    'content-type': 'application/json',
  };
  return request(path, { method, headers, body: JSON.stringify(body) });
}

export const call = async (method, path, body) => (await signedRequest(method, path, body)).json();

/** The items of a list's first `pages` pages, and whether there are more. */
export async function list(get, path, query, pages = Infinity) {
  const items = [];
  let cursor;
  do {
    const page = await get(
      `${path}?${new URLSearchParams({ ...query, ...(cursor && { cursor }) })}`,
    );
    items.push(...page.items);
    cursor = page.nextCursor;
  } while (cursor && --pages > 0);
  return { items, hasMore: Boolean(cursor) };
}

/** All of a signed-in list. */
export async function listAll(path) {
  return (await list((page) => call('GET', page), path, { limit: 500 })).items;
}

/** Repeats `look` while the tab is in view, never two at once, and no sooner than the shop allows. */
export async function poll(intervalMs, look, onError) {
  for (;;) {
    let waitMs = intervalMs;
    try {
      if (!document.hidden) await look();
    } catch (error) {
      onError(error);
      waitMs = Math.max(waitMs, (error.retryAfterSeconds ?? 0) * 1000);
    }
    await new Promise((resolve) => setTimeout(resolve, waitMs));
  }
}
