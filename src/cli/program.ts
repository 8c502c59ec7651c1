import { Command } from 'commander';
import { MANIFEST } from '../platform/manifest.js';
import { date, roles, text, url, urls, uuid, wholeNumber } from './arguments.js';
import type { DemoOptions } from './demo.js';
import { loadDotEnv } from './dot-env.js';
import type { RushOptions } from './rush/rush.js';
import type { TokenOptions } from './token.js';

const { version, description } = MANIFEST;

// Each action imports its own code, so that no command waits for another's dependencies to load.
export const program = new Command('flash-sale')
  .description(description)
  .version(version)
  .exitOverride()
  .showHelpAfterError('Add --help to see how the command is used.')
  .hook('preAction', loadDotEnv)
  .addHelpText(
    'after',
    `
Settings come from the environment, then from ./.env, then from a "flash-sale local"
that is running in this folder. Exit codes: 0 done, 1 failed, 2 wrong usage.`,
  );

program
  .command('local')
  .summary('try it: a private Redis and Postgres, the service and a demo sale')
  .description(
    'Run the service on PORT (3000) with a private Redis and Postgres, a mail folder and a demo ' +
      'sale, all kept in ./.data. Offers to install a server that is missing. When DATABASE_URL ' +
      'and REDIS_URL are set, uses those and seeds nothing. Ctrl-C stops everything.',
  )
  .action(async () => (await import('./local/local.js')).local());

program
  .command('serve')
  .summary('run one replica')
  .description(
    'Run one replica: HTTP, workers and the scheduler. Needs DATABASE_URL, REDIS_URL and one of ' +
      'JWT_SECRET, JWT_SECRET_FILE and JWT_JWKS_URL. SIGTERM drains it.',
  )
  .action(async () => {
    await import('../main.js');
  });

program
  .command('migrate')
  .summary('bring the database schema up to date')
  .description('Apply the migrations that DATABASE_URL lacks. Safe to repeat, and to run at once.')
  .action(async () => (await import('./migrate.js')).migrateDatabase());

program
  .command('token')
  .summary('print a signed token')
  .description("Print a token signed with the shared secret. With no role, it is a buyer's.")
  .option('--sub <id>', 'who the caller is (default: a new id)', text)
  .option('--role <role>', 'staff, payments or admin; may be repeated', roles)
  .option('--org <org>', 'the merchant, for staff and payments (default: JWT_DEFAULT_ORG)', text)
  .option('--store <store>', 'confine staff to one store', text)
  .option('--email <address>', "where the buyer's nightly mail goes", text)
  .option('--ttl <seconds>', 'how long it is valid', wholeNumber(1, 315_360_000), 3600)
  .addHelpText('after', '\nExample:\n  flash-sale token --role staff --org acme')
  .action(async (options: TokenOptions) => (await import('./token.js')).token(options));

program
  .command('report')
  .summary('store the reports that are due, and send their mail')
  .description(
    'Run the nightly job once: store a report for each business day that has ended and has none, ' +
      'and send the mail that is due. Safe to repeat, and beside running replicas. Exits with 1 ' +
      'if the mail server cannot be used; the next run sends what is left.',
  )
  .option('--date <YYYY-MM-DD>', 'stop after this day, which must have ended', date)
  .action(async (options: { date?: string }) => (await import('./report.js')).report(options));

program
  .command('demo')
  .summary('open a demo sale on a running service, and print signed-in links')
  .description(
    'Open a public sale of 1,000 phones, or reuse the one that is open, and print a curl line ' +
      "that buys one and links for a buyer and for staff. Needs the service's JWT_SECRET.",
  )
  .requiredOption('--url <url>', 'the service', url)
  .option('--public-url <url>', 'its address in what is printed (default: --url)', url)
  .action(async (options: DemoOptions) => (await import('./demo.js')).demo(options));

program
  .command('audit')
  .summary("check a sale's stock in Redis against Postgres")
  .description(
    'Compare Redis with Postgres for one sale, buyer by buyer, and print the result as JSON. ' +
      'Repairs nothing. Exits with 1 if they differ.',
  )
  .argument('<saleId>', "the sale's id", uuid)
  .action(async (saleId: string) => (await import('./audit.js')).audit(saleId));

program
  .command('queues')
  .summary('show the backlog and the failures, and retry them')
  .description('Show what waits in the settle queue, and what waits or has failed in the outbox.')
  .option('--retry', 'make everything that has failed due now')
  .action(async (options: { retry?: true }) => (await import('./queues.js')).queues(options));

program
  .command('rush')
  .summary('play a crowd against a new sale, and check the outcome')
  .description(
    'Create a sale, let a crowd race for it, check every promise made to them, and end the sale. ' +
      'Exits with 1 if a check fails. The sale and its purchases are real and stay in the ' +
      "database, so aim it at a test system. Needs the service's JWT_SECRET.",
  )
  .option('--buyers <count>', 'people in the crowd', wholeNumber(1, 2_000_000), 10_000)
  .option('--clicks <count>', 'times that each of them clicks Buy', wholeNumber(1, 1000), 5)
  .option('--stock <units>', 'units on sale', wholeNumber(1, 1_000_000), 1000)
  .option('--connections <count>', 'requests in flight at once', wholeNumber(1, 10_000), 256)
  .option('--url <urls...>', 'replicas to share the clicks (default: the local service)', urls)
  .option('--org <org>', 'the merchant (default: JWT_DEFAULT_ORG, or demo)', text)
  .addHelpText(
    'after',
    '\nExample:\n  flash-sale rush --buyers 200000 --url http://127.0.0.1:3001 http://127.0.0.1:3002',
  )
  .action(async (options: RushOptions) => (await import('./rush/rush.js')).rush(options));
