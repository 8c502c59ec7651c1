import { join } from 'node:path';
import { DATA_FOLDER, type Secrets } from './data-folder.js';
import { MailSink } from './mail-sink.js';
import { freePort } from './servers/free-port.js';
import { PostgresServer } from './servers/postgres-server.js';
import { RedisServer } from './servers/redis-server.js';
import { newSecret } from './servers/secret.js';

export interface PrivateServers {
  stores: [PostgresServer, RedisServer];
  mail?: MailSink;
  /** What the service needs in order to use them. */
  settings: NodeJS.ProcessEnv;
}

/** Chooses the ports and the passwords. Starts nothing. */
export async function planPrivateServers(
  secrets: Secrets,
  withMail: boolean,
): Promise<PrivateServers> {
  const postgres = new PostgresServer({
    folder: join(DATA_FOLDER, 'postgres'),
    port: await freePort(),
    password: secrets.postgres,
  });
  const redis = new RedisServer({
    folder: join(DATA_FOLDER, 'redis'),
    port: await freePort(),
    password: newSecret(),
    settings: ['appendonly yes', 'save ""'],
  });
  const mail = withMail ? new MailSink(join(DATA_FOLDER, 'mail'), await freePort()) : undefined;
  return {
    stores: [postgres, redis],
    mail,
    settings: {
      DATABASE_URL: postgres.url,
      REDIS_URL: redis.url,
      ...(mail && {
        SMTP_URL: mail.url,
        MAIL_FROM: 'Flash Sale <shop@example.com>',
        REPORT_RECIPIENTS: 'owner@example.com',
      }),
    },
  };
}
