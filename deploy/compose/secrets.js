// Runs in the `secrets` volume at every `docker compose up`. It generates each secret once, and
// writes the .env from which the replicas take what the operator has left blank.
import { randomBytes } from 'node:crypto';
import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';

// By renaming, so that neither a crash nor a replica that is starting meets half a file.
function write(file, text, mode = 0o600) {
  writeFileSync(`${file}.new`, text, { mode, flush: true });
  renameSync(`${file}.new`, file);
}

function secret(file) {
  if (!existsSync(file)) write(file, randomBytes(32).toString('hex'));
  return readFileSync(file, 'utf8').trim();
}

const isSet = (name) => Boolean(process.env[name]?.trim());

const redisPassword = secret('redis-password');
const settings = {
  DATABASE_URL: `postgres://flash_sale:${secret('postgres-password')}@postgres:5432/flash_sale`,
  REDIS_URL: `redis://:${redisPassword}@redis:6379`,
  CACHE_REDIS_URL: `redis://:${redisPassword}@cache:6379`,
  ...(!['JWT_SECRET', 'JWT_SECRET_FILE', 'JWT_JWKS_URL'].some(isSet) && {
    JWT_SECRET: secret('jwt-secret'),
  }),
  // Made-up addresses are for Mailpit only, never for a real mail server.
  ...(!isSet('SMTP_URL') && {
    SMTP_URL: 'smtp://mailpit:1025',
    MAIL_FROM: 'shop@example.com',
    REPORT_RECIPIENTS: 'owner@example.com',
  }),
};

// Redis reads it as a user of its own.
write('redis.conf', `requirepass ${redisPassword}\n`, 0o644);
const lines = Object.entries(settings).map(([name, value]) => `${name}=${value}\n`);
write('.env', lines.join(''));
