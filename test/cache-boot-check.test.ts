import { Injectable, Module, Scope } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { Caller } from '../src/auth/caller.js';
import { CacheModule } from '../src/cache/cache.module.js';
import { Cache, CacheScopeVerified, Invalidates } from '../src/cache/decorators.js';
import { AllScope, OrganizationScope, UnitScope, UserScope } from '../src/cache/scopes.js';
import { Handles, Message } from '../src/platform/bus/message.js';
import { loadConfig } from '../src/platform/config/load-config.js';
import { HttpAdapter } from '../src/platform/http/http-adapter.js';
import { PlatformModule } from '../src/platform/platform.module.js';
import { useShop } from './support/index.js';

const shop = useShop({ replicas: 0 });
const HandlesSomething = () => Handles(class extends Message<void> {});

@Injectable({ scope: Scope.REQUEST })
class PerRequest {}

@HandlesSomething()
class TakesCaller {
  @Cache('a', OrganizationScope)
  async execute(_: object, _caller: Caller) {}
}

@HandlesSomething()
class TakesUnit {
  @Cache('b', OrganizationScope)
  async execute(_: object, _scope: UnitScope) {}
}

@HandlesSomething()
class TakesUser {
  @Cache('c', AllScope)
  async execute(_: object, _scope: UserScope) {}
}

@HandlesSomething()
class GivesNoReason {
  @Cache('d', UserScope)
  @CacheScopeVerified(' ')
  async execute(_: object, _caller: Caller) {}
}

@HandlesSomething()
class InjectsRequest {
  constructor(readonly perRequest: PerRequest) {}
  @Cache('e', AllScope)
  async execute() {}
}

@HandlesSomething()
class RepeatsName {
  @Cache('a', AllScope)
  async execute() {}
}

@HandlesSomething()
class StaysHot {
  @Cache('f', AllScope, { hotMs: 5000 })
  async execute() {}
}

@HandlesSomething()
class MissesGroup {
  @Invalidates('prodcuts')
  async execute() {}
}

@HandlesSomething()
class TakesWider {
  @Cache('g', UnitScope)
  async execute(_: object, _scope: OrganizationScope) {}
}

test('the boot fails, and lists every fault with its handler and the mend', async () => {
  const faulty = [TakesCaller, TakesUnit, TakesUser, GivesNoReason, InjectsRequest, RepeatsName];
  @Module({
    imports: [PlatformModule.forRoot(loadConfig(shop.env)), CacheModule],
    providers: [...faulty, StaysHot, MissesGroup, TakesWider, PerRequest],
  })
  class Root {}

  const app = await NestFactory.create(Root, new HttpAdapter(loadConfig(shop.env)), {
    logger: false,
    abortOnError: false,
  });
  const { message } = await app.init().catch((error) => error);
  await app.close();

  expect(message.split('\n').slice(1).sort()).toEqual([
    expect.stringMatching(/GivesNoReason .* Take UserScope/),
    expect.stringMatching(/InjectsRequest .*request-scoped\. Take/),
    expect.stringMatching(/MissesGroup invalidates "prodcuts".* Use a name/),
    expect.stringMatching(/RepeatsName .* as TakesCaller does\. Rename/),
    expect.stringMatching(/StaysHot .* Set hotMs/),
    expect.stringMatching(/TakesCaller .* Take OrganizationScope/),
    expect.stringMatching(/TakesUnit .* Take OrganizationScope/),
    expect.stringMatching(/TakesUser .* Take AllScope/),
  ]);
});
