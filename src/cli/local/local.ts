import { once } from 'node:events';
import type { Config } from '../../platform/config/config.js';
import { loadConfig, withoutBlanks } from '../../platform/config/load-config.js';
import { SetupError, describe } from '../../platform/errors.js';
import { interruption } from '../../platform/interruption.js';
import { serve } from '../../serve.js';
import { STORES, withLocalKey } from '../settings.js';
import { welcome } from '../welcome.js';
import {
  DATA_FOLDER,
  claimDataFolder,
  generateSecrets,
  keptSecrets,
  publishRunningLocal,
} from './data-folder.js';
import { type PrivateServers, planPrivateServers } from './private-servers.js';
import { tryListening } from './servers/free-port.js';
import { installMissingServers } from './servers/programs.js';

/** The settings that a command beside this one must share, to see the same shop. */
const SHARED = /^(DATABASE|REDIS|CACHE_REDIS|JWT|SHOP|BUSINESS_DAY|SMTP|MAIL|REPORT|WEBHOOK)_/;

const NO_DEMO =
  'Tokens come from your identity provider, so there is no demo sale or signed-in link.';

export async function local(): Promise<void> {
  const given = withoutBlanks(process.env);
  const [missing, alsoMissing] = STORES.filter((name) => !given[name]);
  if (missing && !alsoMissing) {
    throw new SetupError(
      `${missing} is not set. Set both ${STORES.join(' and ')} to use your own servers, ` +
        'or neither to get private ones.',
    );
  }

  const release = claimDataFolder();
  try {
    const secrets = keptSecrets() ?? generateSecrets();
    // Somebody's own database gets no mail sink, which would swallow their customers' mail.
    const servers = missing ? await planPrivateServers(secrets, !given.SMTP_URL) : undefined;
    const defaults = { LOG_LEVEL: 'warn', DRAIN_SECONDS: '0', ...servers?.settings };
    const env = withLocalKey({ ...defaults, ...given }, secrets);
    const config = loadConfig(env);
    await checkPort(config);
    if (servers) await installMissingServers();
    const shared = Object.entries(env).filter(([name]) => SHARED.test(name));
    await runUntilInterrupted(config, Object.fromEntries(shared), servers);
  } finally {
    release();
  }
}

async function checkPort({ PORT, HOST }: Config): Promise<void> {
  await tryListening(PORT, HOST).catch((error: unknown) => {
    throw new SetupError(`Cannot listen on port ${PORT}. Set PORT to another.`, [describe(error)]);
  });
}

async function runUntilInterrupted(
  config: Config,
  settings: NodeJS.ProcessEnv,
  servers?: PrivateServers,
): Promise<void> {
  const interrupted = interruption();
  const stopRequested = once(interrupted, 'abort');
  const { stores = [], mail } = servers ?? {};
  const running: { stop(): Promise<unknown> }[] = [];
  try {
    if (servers) console.log(`Starting Postgres and Redis in ${DATA_FOLDER}…`);
    for (const server of mail ? [...stores, mail] : stores) {
      await server.start();
      running.push(server);
      interrupted.throwIfAborted();
    }
    const service = await serve(config);
    running.push(service);
    publishRunningLocal({ url: service.url, settings });

    const paragraphs = [
      `flash-sale is running at ${service.url}`,
      ...(config.JWT_SECRET
        ? await welcome(service.url, config, servers !== undefined)
        : [NO_DEMO]),
      ...(mail ? [`Mail is not sent, but saved in ${mail.folder}`] : []),
      'Ctrl-C stops everything.',
    ];
    console.log(`\n${paragraphs.join('\n\n')}`);

    const crashes = stores.map((store) => store.exited.then(() => store));
    const crashed = await Promise.race([stopRequested.then(() => undefined), ...crashes]);
    if (crashed) throw crashed.failure('stopped unexpectedly');
  } catch (error) {
    if (!interrupted.aborted) throw error;
  } finally {
    console.log('\nStopping…');
    for (const part of running.reverse()) {
      await part.stop().catch((error: unknown) => console.error(describe(error)));
    }
  }
}
