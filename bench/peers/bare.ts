// The ceiling: no work at all, and a loser's reply to every request.
import { createServer } from 'node:http';
import { SOLD_OUT } from './shared/bodies.js';
import { HOST, PORT } from './shared/settings.js';

const body = JSON.stringify(SOLD_OUT);
const headers = { 'content-type': 'application/problem+json', 'content-length': body.length };

createServer((_request, response) => {
  response.writeHead(SOLD_OUT.status, headers).end(body);
}).listen(PORT, HOST);
