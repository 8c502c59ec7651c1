import { Injectable, SetMetadata, applyDecorators, type Type } from '@nestjs/common';

/**
 * A command or a query. Its type says what the sender gets and who must send it; `Returned` is what
 * the handler gives, where an interceptor turns that into something else.
 */
export abstract class Message<Result, Sender = void, Returned = Result> {
  declare readonly types?: { result: Result; sender: Sender; returned: Returned };
}

type AnyMessage = Message<unknown, unknown, unknown>;

interface HandlerOf<M extends AnyMessage> {
  execute: (message: M, ...rest: never[]) => Promise<NonNullable<M['types']>['returned']>;
}

export const HANDLED_MESSAGE = Symbol('handled message');

/** Marks the provider whose `execute(message, sender)` answers this message. */
export function Handles<M extends AnyMessage>(
  message: Type<M>,
): (handler: Type<HandlerOf<M>>) => void {
  return applyDecorators(Injectable(), SetMetadata(HANDLED_MESSAGE, message));
}
