import { Injectable, type OnModuleInit, type Type } from '@nestjs/common';
import { DiscoveryService, Reflector } from '@nestjs/core';
import { SetupError } from '../errors.js';
import { INTERCEPTS, type Execute, type HandlerInfo, type Interceptor } from './interceptor.js';
import { HANDLED_MESSAGE, type Message } from './message.js';

interface Handler extends HandlerInfo {
  readonly message: Type;
  readonly instance: unknown;
}

/** Sends a message through its handler's chain, alike for HTTP, workers and the CLI. */
@Injectable()
export class Bus implements OnModuleInit {
  private readonly chains = new Map<unknown, Execute>();

  constructor(
    private readonly discovery: DiscoveryService,
    private readonly reflector: Reflector,
  ) {}

  execute<Result>(message: Message<Result, void, unknown>): Promise<Result>;
  execute<Result, Sender>(
    message: Message<Result, Sender, unknown>,
    sender: NoInfer<Sender>,
  ): Promise<Result>;
  execute(message: object, sender?: unknown): Promise<unknown> {
    const chain = this.chains.get(message.constructor);
    if (!chain) throw new Error(`No handler is provided for ${message.constructor.name}`);
    return chain(message, sender);
  }

  onModuleInit(): void {
    const handlers = this.handlers();
    const interceptors = this.providersMarked(INTERCEPTS).map(
      ({ provider }) => provider.instance as Interceptor,
    );
    const faults = [
      ...inspect(handlers),
      ...interceptors.flatMap((interceptor) => [...interceptor.inspect(handlers)]),
    ];
    if (faults.length > 0) throw new SetupError('These handlers are not safe to run:', faults);

    for (const handler of handlers) {
      const chain = interceptors.reduceRight(
        (next, interceptor) => interceptor.wrap(handler, next),
        handler.method.bind(handler.instance),
      );
      this.chains.set(handler.message, chain);
    }
  }

  private handlers(): Handler[] {
    return this.providersMarked(HANDLED_MESSAGE).map(({ provider, type }) => {
      const prototype = type.prototype as { execute: Execute };
      return {
        name: type.name,
        message: this.reflector.get<Type>(HANDLED_MESSAGE, type),
        instance: provider.instance as unknown,
        method: prototype.execute,
        parameterTypes: Reflect.getMetadata('design:paramtypes', prototype, 'execute') as unknown[],
        isRequestScoped: !provider.isDependencyTreeStatic(),
      };
    });
  }

  private providersMarked(mark: symbol) {
    return this.discovery.getProviders().flatMap((provider) => {
      const type = provider.metatype;
      return type && this.reflector.get<unknown>(mark, type) ? [{ provider, type }] : [];
    });
  }
}

function* inspect(handlers: Handler[]): Generator<string> {
  for (const handler of handlers) {
    if (handler.isRequestScoped) {
      yield `${handler.name} depends on something request-scoped. Take what it needs as an argument.`;
    }
    const first = handlers.find(({ message }) => message === handler.message);
    if (first !== handler) {
      yield `${handler.name} handles ${handler.message.name}, as ${first?.name} does. Keep one.`;
    }
  }
}
