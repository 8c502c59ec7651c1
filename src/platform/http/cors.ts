/** Lets pages on these origins call the API and read its headers. Tokens need no cookies. */
export function corsOptions(origins: string[]) {
  return {
    origin: origins.includes('*') ? '*' : origins.map((origin) => new URL(origin).origin),
    methods: ['GET', 'POST', 'PATCH', 'DELETE'],
    allowedHeaders: ['Authorization', 'Content-Type'],
    exposedHeaders: [
      'Cache-Status',
      'Content-Disposition',
      'Location',
      'RateLimit',
      'RateLimit-Policy',
      'Retry-After',
      'WWW-Authenticate',
    ],
    maxAge: 7200,
  };
}
