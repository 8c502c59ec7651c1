import { IsOptional, isEmail, isFQDN, isIP, isTimeZone } from 'class-validator';
import ipaddr from 'ipaddr.js';
import { Flag, List, OneOf, Setting, Whole, hasScheme } from './setting.js';

const REDIS_MODES = ['standalone', 'sentinel', 'cluster'] as const;
export type RedisMode = (typeof REDIS_MODES)[number];

const LOG_LEVELS = ['debug', 'log', 'warn', 'error'] as const;

const RedisUrls = () => List('redis:// or rediss:// URLs', hasScheme('redis', 'rediss'));
const HttpUrl = () =>
  Setting(
    'an http:// or https:// URL with no user name or password',
    (url) => hasScheme('http', 'https')(url) && !/^\w+:\/\/[^/]*@/.test(url),
  );
const Pointer = () => Setting('a JSON Pointer, such as /roles', (value) => value.startsWith('/'));
const Quota = () => Whole(1, 1_000_000_000);
const isMailbox = (value: string) =>
  isEmail(value, { allow_display_name: true, require_tld: false });

/** Every setting, under the name of its variable. `.env.example` explains them. */
export class Config {
  @Whole(0, 65_535)
  readonly PORT: number = 3000;

  @Setting(
    'an address or a host name',
    (host) => isIP(host) || isFQDN(host, { require_tld: false }),
  )
  readonly HOST: string = '127.0.0.1';

  @IsOptional()
  @List('addresses or CIDRs', (item) => isIP(item) !== ipaddr.isValidCIDR(item))
  readonly TRUSTED_PROXIES?: string[];

  @IsOptional()
  @List(
    'origins, such as https://shop.example',
    (item) => item === '*' || (hasScheme('http', 'https')(item) && new URL(item).pathname === '/'),
  )
  readonly CORS_ORIGINS?: string[];

  @Whole(0, 300)
  readonly DRAIN_SECONDS: number = 2;

  @OneOf(LOG_LEVELS)
  readonly LOG_LEVEL: (typeof LOG_LEVELS)[number] = 'log';

  @IsOptional()
  @Whole(1, 65_535)
  readonly METRICS_PORT?: number;

  @Setting('a postgres:// URL', hasScheme('postgres', 'postgresql'))
  readonly DATABASE_URL!: string;

  @Whole(2, 1000)
  readonly DATABASE_POOL_SIZE: number = 10;

  @Flag()
  readonly MIGRATE_ON_START: boolean = true;

  @RedisUrls()
  readonly REDIS_URL!: string[];

  @OneOf(REDIS_MODES)
  readonly REDIS_MODE: RedisMode = 'standalone';

  readonly REDIS_SENTINEL_NAME?: string;

  @IsOptional()
  @RedisUrls()
  readonly CACHE_REDIS_URL?: string[];

  @IsOptional()
  @OneOf(REDIS_MODES)
  readonly CACHE_REDIS_MODE?: RedisMode;

  readonly CACHE_REDIS_SENTINEL_NAME?: string;

  /** Holds the contents of JWT_SECRET_FILE when that is set instead. */
  @IsOptional()
  @Setting('at least 32 bytes long', (secret) => Buffer.byteLength(secret) >= 32)
  readonly JWT_SECRET?: string;

  @IsOptional()
  @HttpUrl()
  readonly JWT_JWKS_URL?: string;

  readonly JWT_ISSUER?: string;

  readonly JWT_AUDIENCE?: string;

  @Pointer()
  readonly JWT_ROLES_CLAIM: string = '/roles';

  @Pointer()
  readonly JWT_ORG_CLAIM: string = '/org';

  @Pointer()
  readonly JWT_STORE_CLAIM: string = '/store';

  @Pointer()
  readonly JWT_AUDIENCE_CLAIM: string = '/aud';

  readonly JWT_DEFAULT_ORG?: string;

  @Quota()
  readonly RATE_LIMIT_BUYER: number = 100;

  @Quota()
  readonly RATE_LIMIT_STAFF: number = 6000;

  @Quota()
  readonly RATE_LIMIT_ANONYMOUS: number = 6000;

  @Whole(1, 3600)
  readonly RATE_LIMIT_WINDOW_SECONDS: number = 60;

  @Setting('an IANA time zone, such as Europe/Amsterdam', isTimeZone)
  readonly SHOP_TIME_ZONE: string = 'UTC';

  @Setting('HH:MM or HH:MM:SS', (time) => /^([01]?\d|2[0-3])(:[0-5]\d){1,2}$/.test(time))
  readonly BUSINESS_DAY_ENDS_AT: string = '00:00';

  @Flag()
  readonly REPORT_SCHEDULE: boolean = true;

  @IsOptional()
  @Setting('an smtp:// or smtps:// URL', hasScheme('smtp', 'smtps'))
  readonly SMTP_URL?: string;

  @IsOptional()
  @Setting('an email address', isMailbox)
  readonly MAIL_FROM?: string;

  @IsOptional()
  @List('email addresses', isMailbox)
  readonly REPORT_RECIPIENTS?: string[];

  @IsOptional()
  @HttpUrl()
  readonly WEBHOOK_URL?: string;

  @IsOptional()
  @Setting('whsec_ and then at least 24 random bytes in base64', (secret) =>
    /^(whsec_)?([A-Za-z0-9+/]{4}){8,}([A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?$/.test(secret),
  )
  readonly WEBHOOK_SECRET?: string;
}
