import { Injectable, SetMetadata, applyDecorators } from '@nestjs/common';

/** One link of a chain. An interceptor may pass on other arguments than it was given. */
export type Execute = (message: object, sender: unknown, extra?: unknown) => Promise<unknown>;

export interface HandlerInfo {
  readonly name: string;
  /** The handler's `execute` method, which carries its decorators' metadata. */
  readonly method: Execute;
  readonly parameterTypes: readonly unknown[];
  readonly isRequestScoped: boolean;
}

export interface Interceptor {
  /** Sees every handler at boot, before any `wrap`, and gives the faults that must stop the boot. */
  inspect(handlers: readonly HandlerInfo[]): Iterable<string>;

  /** Called once for each handler. Returning `next` stays out of its chain, at no cost. */
  wrap(handler: HandlerInfo, next: Execute): Execute;
}

export const INTERCEPTS = Symbol('intercepts');

export function Intercepts(): ClassDecorator {
  return applyDecorators(Injectable(), SetMetadata(INTERCEPTS, true));
}
