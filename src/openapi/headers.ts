import type { HeaderObject, ReferenceObject } from '@nestjs/swagger';

const header = (description: string, example: string): HeaderObject => ({
  description,
  schema: { type: 'string', example },
});

export const HEADERS = {
  'Cache-Control': header('Only public answers may be kept, for a second.', 'no-store'),
  'Cache-Status': header('Whether the cache answered (RFC 9211).', 'flash-sale; hit'),
  'Content-Disposition': header('Names a CSV file.', 'attachment; filename="purchases.csv"'),
  Location: header('Where to ask for the outcome.', '/v1/sales/{saleId}/purchases/me'),
  RateLimit: header('Requests left (r), and seconds until more are (t).', '"buyer";r=37;t=21'),
  'RateLimit-Policy': header('The quota (q) in any window of w seconds.', '"buyer";q=100;w=60'),
  'Retry-After': header('Seconds to wait before asking again.', '1'),
  'WWW-Authenticate': header('The challenge of RFC 6750.', 'Bearer'),
};

export type HeaderName = keyof typeof HEADERS;

export const HEADERS_BY_STATUS: Partial<Record<string, HeaderName[]>> = {
  202: ['Location', 'Retry-After'],
  401: ['WWW-Authenticate'],
  429: ['Retry-After'],
  503: ['Retry-After'],
};

export function headerRefs(names: HeaderName[]): Record<string, ReferenceObject> {
  return Object.fromEntries(names.map((name) => [name, { $ref: `#/components/headers/${name}` }]));
}
