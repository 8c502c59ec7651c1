import { execFile, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { freePort } from '../src/cli/local/servers/free-port.js';
import { built } from './support/build.js';
import { eventually, useShop } from './support/index.js';

const page = readFileSync(new URL('../docs/integration.md', import.meta.url), 'utf8');
const blocks = (language) =>
  [...page.matchAll(/^```(\w+)\n(.*?)^```$/gms)].flatMap(([, kind, code]) =>
    kind === language ? [code] : [],
  );

const shop = useShop(async () => {
  const RECEIVER_PORT = String(await freePort());
  const WEBHOOK_SECRET = `whsec_${randomBytes(24).toString('base64')}`;
  return {
    env: { RECEIVER_PORT, WEBHOOK_URL: `http://127.0.0.1:${RECEIVER_PORT}/`, WEBHOOK_SECRET },
  };
});

test('the requests of the integration guide get the answers and events that it shows', async () => {
  const env = { ...shop.env, API: shop.replicas[0].url, CLI: built('cli.js') };
  const receiver = spawn(process.execPath, ['--input-type=module', '-e', blocks('js')[0]], { env });
  let received = '';
  receiver.stdout.on('data', (text) => (received += text));
  try {
    const script = ['npx() { shift; node "$CLI" "$@"; }', ...blocks('sh')].join('\necho\n');
    const { stdout } = await promisify(execFile)('sh', ['-euc', script], { env, cwd: shop.folder });
    const parse = (json) => JSON.parse(json);
    expect(stdout.match(/.+/g).map(parse)).toMatchObject(blocks('json').map(parse));

    const lines = (text) => new Set(text.match(/.+/g));
    await eventually(() => expect(lines(received)).toEqual(lines(blocks('log')[0])));
  } finally {
    receiver.kill();
  }
});
