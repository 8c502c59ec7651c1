import { createParamDecorator, type ExecutionContext } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { Access } from '../platform/http/access-rule.js';
import { isText } from '../platform/http/fields.js';
import { RefusalError, notFound } from '../platform/http/refusal.js';
import { Caller, type Role } from './caller.js';
import type { Identity } from './token-verifier.js';

declare module 'fastify' {
  interface FastifyRequest {
    /** Set on signed-in routes only. */
    identity?: Identity;
  }
}

/** Anyone may call it. Tokens are ignored, and the address is rate-limited. */
export const Public = () => Access({ kind: 'public' });

export const SignedIn = () => Access({ kind: 'signed-in' });

export const Roles = (...anyRoleOf: Role[]) => Access({ kind: 'signed-in', anyRoleOf });

export const CurrentCaller = createParamDecorator((_: unknown, context: ExecutionContext) =>
  callerOf(context.getArgByIndex<FastifyRequest>(0)),
);

/** The caller, narrowed to the store in the path. To a store's staff, other stores do not exist. */
export const CallerInStore = createParamDecorator((_: unknown, context: ExecutionContext) => {
  const request = context.getArgByIndex<FastifyRequest<{ Params: { store: string } }>>(0);
  const caller = callerOf(request);
  const { store } = request.params;
  if (isText(store) && (caller.store ?? store) === store) return caller.within(store);
  throw new RefusalError(notFound('store'));
});

function callerOf({ identity }: FastifyRequest): Caller {
  if (identity instanceof Caller) return identity;
  throw new Error('Only a signed-in route has a caller');
}
