import { Module } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { Caller } from '../src/auth/caller.js';
import { CacheStore } from '../src/cache/cache-store.js';
import { CacheModule } from '../src/cache/cache.module.js';
import { CachedQuery } from '../src/cache/cached.js';
import { Cache, CacheScopeVerified, Invalidates } from '../src/cache/decorators.js';
import { AllScope, OrganizationScope, UnitScope, UserScope } from '../src/cache/scopes.js';
import { EVERYONE } from '../src/outbox/transaction.js';
import { Bus } from '../src/platform/bus/bus.js';
import { Handles, Message } from '../src/platform/bus/message.js';
import { loadConfig } from '../src/platform/config/load-config.js';
import { notFound } from '../src/platform/http/refusal.js';
import { PlatformModule } from '../src/platform/platform.module.js';
import { eventually, useShop } from './support/index.js';

const isHit = ({ headers }) => headers['cache-status'] === 'flash-sale; hit';

// The shop's own handlers cannot be held at a chosen step, so these tests bring their own.
let load;

class Read extends CachedQuery<unknown, Caller> {
  constructor(readonly args = {}) {
    super();
  }
}

function cachedQuery(...rule: Parameters<typeof Cache>) {
  class Query extends Read {}
  @Handles(Query)
  class Handler {
    @Cache(...rule)
    async execute(_: Query, scope: AllScope) {
      return load(scope);
    }
  }
  return [Query, Handler] as const;
}

const [ReadAll, AllHandler] = cachedQuery('things.all', AllScope);
const [ReadHot, HotHandler] = cachedQuery('things.hot', AllScope, { hotMs: 1000 });
const [ReadOrg, OrgHandler] = cachedQuery('things.org', OrganizationScope);
const [ReadUnit, UnitHandler] = cachedQuery('things.unit', UnitScope);
const [ReadUser, UserHandler] = cachedQuery('things.user', UserScope);

class ReadVerified extends Read {}

@Handles(ReadVerified)
class VerifiedHandler {
  @Cache('verified', OrganizationScope)
  @CacheScopeVerified('It reads only the organization.')
  async execute(_: ReadVerified, caller: Caller) {
    return caller instanceof Caller;
  }
}

class Write extends Message<unknown> {
  constructor(readonly work) {
    super();
  }
}

@Handles(Write)
class WriteHandler {
  @Invalidates('things')
  async execute({ work }: Write, _: void, tx) {
    return work(tx);
  }
}

const shop = useShop({ replicas: 0, separateCache: true });
const ann = new Caller('ann', null, [], 'acme', 'north');
const bob = new Caller('bob', null, [], 'other', 'north');
let app, bus;

const write = (work) => bus.execute(new Write(work));
const change = (owner = EVERYONE) => write((tx) => tx.changed(owner));
const read = (Query, caller = ann, args = {}) => bus.execute(new Query(args), caller);

/** Makes the next load wait with its value already read. */
function holdLoad(value) {
  let release;
  const released = new Promise((resolve) => (release = () => resolve(value)));
  load = jest.fn(() => released);
  const held = load;
  return { release, begun: () => eventually(() => expect(held).toHaveBeenCalled()) };
}

beforeAll(async () => {
  @Module({
    imports: [PlatformModule.forRoot(loadConfig(shop.env)), CacheModule],
    providers: [
      AllHandler,
      HotHandler,
      OrgHandler,
      UnitHandler,
      UserHandler,
      VerifiedHandler,
      WriteHandler,
    ],
  })
  class Root {}
  app = await NestFactory.createApplicationContext(Root, { logger: false, abortOnError: false });
  bus = app.get(Bus);
});
afterAll(() => app.close());
beforeEach(() => {
  load = (scope) => scope;
  return change();
});

test.each([
  ['shared', ReadAll],
  ['hot', ReadHot],
])('a slow %s read that finishes after a write does not outlive it', async (_, Query) => {
  const slow = holdLoad(10);
  const slowRead = read(Query);
  await slow.begun();
  load = () => 20;
  await change();
  expect((await read(Query)).value).toBe(20);

  slow.release();
  expect((await slowRead).value).toBe(10);
  const later = await read(Query);
  expect([later.body, isHit(later)]).toEqual(['20', true]);
});

test.each([new Date(0), null, 0, false, '', '2030-01-01T00:00:00.000Z', { at: [new Date(5)] }])(
  'a hit equals a miss for %p',
  async (value) => {
    load = () => value;
    const [miss, hit] = [await read(ReadAll), await read(ReadAll)];
    expect([miss, hit].map(isHit)).toEqual([false, true]);
    expect(hit.value).toStrictEqual(miss.value);
    expect(hit.body).toBe(JSON.stringify(value));
  },
);

test('arguments are told apart by value and type, and not by order', async () => {
  await read(ReadAll, ann, { a: 1, b: 2 });
  expect(isHit(await read(ReadAll, ann, { b: 2, a: 1 }))).toBe(true);
  expect(isHit(await read(ReadAll, ann, { a: '1', b: 2 }))).toBe(false);
});

test('a thousand concurrent misses run the query once', async () => {
  load = jest.fn(() => 'once');
  const answers = await Promise.all(Array.from({ length: 1000 }, () => read(ReadAll)));
  expect(new Set(answers.map(({ value }) => value))).toEqual(new Set(['once']));
  expect(load).toHaveBeenCalledTimes(1);
});

test.each([ReadAll, ReadHot])(
  'a failed load reaches its waiters, and is not kept',
  async (Query) => {
    load = () => Promise.reject(new Error('broken'));
    const outcomes = await Promise.allSettled([read(Query), read(Query), read(Query)]);
    expect(outcomes.map(({ status }) => status)).toEqual(Array(3).fill('rejected'));
    load = () => 'mended';
    expect((await read(Query)).value).toBe('mended');
  },
);

test('a handler sees its scope and no more, unless it is verified', async () => {
  const seen = await Promise.all([ReadAll, ReadOrg, ReadUnit, ReadUser].map((Q) => read(Q)));
  expect(seen.map(({ value }) => value)).toEqual([
    {},
    { org: 'acme' },
    { org: 'acme', unit: 'north' },
    { user: 'ann' },
  ]);
  expect((await read(ReadVerified)).value).toBe(true);
});

test('ids that look like key syntax stay apart', async () => {
  await read(ReadUnit, new Caller('x', null, [], 'a:unit:b', 'c'));
  const other = await read(ReadUnit, new Caller('x', null, [], 'a', 'b:unit:c'));
  expect(other.value).toEqual({ org: 'a', unit: 'b:unit:c' });
});

test('an invalidation reaches all under its owner, and nobody else', async () => {
  const hits = async (caller) =>
    (await Promise.all([ReadOrg, ReadUnit, ReadUser].map((Q) => read(Q, caller)))).map(isHit);
  await Promise.all([hits(ann), hits(bob)]);

  await change({ org: 'acme', user: 'ann' });
  expect(await hits(ann)).toEqual([false, false, false]);
  expect(await hits(bob)).toEqual([true, true, true]);

  await change({ org: 'acme', unit: 'south', user: 'carol' });
  expect(await hits(ann)).toEqual([false, true, true]);

  await change(EVERYONE);
  expect(await hits(bob)).toEqual([false, false, false]);
});

test('a missing scope id throws, and never widens', async () => {
  await expect(async () => read(ReadOrg, new Caller('x', null, [], null, null))).rejects.toThrow(
    /needs a caller with a/,
  );
  await expect(change({ org: 'acme' })).rejects.toThrow('needs the user');
  await expect(write(() => 'done')).rejects.toThrow('without calling tx.changed()');
});

test.each([
  ['throws', () => Promise.reject(new Error('broken'))],
  ['refuses', () => notFound('thing')],
])('a command that %s rolls back and invalidates nothing', async (_, finish) => {
  await read(ReadAll);
  await write(async (tx) => {
    await tx.query(`INSERT INTO products (org, name, sku) VALUES ('acme', 'Phone', 'P')`);
    tx.changed(EVERYONE);
    return finish();
  }).catch(() => {});
  expect(await shop.sql('SELECT id FROM products')).toEqual([]);
  expect(isHit(await read(ReadAll))).toBe(true);
});

test("a user's entries are capped, and a read in flight cannot undo their erasure", async () => {
  for (let page = 0; page < 40; page++) await read(ReadUser, ann, { page });
  for (const bucket of await shop.cache.keys('q:{things.user}*')) {
    expect(await shop.cache.client.hlen(bucket)).toBeLessThanOrEqual(16);
  }
  expect(await shop.cache.dump()).toContain('"user":"ann"');

  const slow = holdLoad({ user: 'ann' });
  const slowRead = read(ReadUser);
  await slow.begun();
  await app.get(CacheStore).erase('ann');
  slow.release();
  await slowRead;
  expect(await shop.cache.dump()).not.toContain('"user":"ann"');
});
