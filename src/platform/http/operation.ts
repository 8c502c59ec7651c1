import type { Type } from '@nestjs/common';
import type { RefusalCode } from './refusal.js';

/** What is particular to a route. The rest follows from its access rule and its parameters. */
export interface Contract {
  readonly returns?: Type;
  /** It returns a page of these. */
  readonly lists?: Type;
  /** What each status means, where there are several ways to succeed. */
  readonly outcomes?: Readonly<Record<number, string>>;
  readonly refuses?: readonly RefusalCode[];
  readonly cached?: true;
  readonly csv?: true;
}

export interface DescribedRoute extends Contract {
  readonly summary: string;
  readonly handler: object;
}

/** By operation id, which is the method's name, and so its name in generated clients. */
export const describedRoutes = new Map<string | symbol, DescribedRoute>();

/** Describes a route for the OpenAPI document. Serving a request never reads it. */
export function Operation(summary: string, contract: Contract): MethodDecorator {
  return (_controller, id, { value }) => {
    if (describedRoutes.has(id)) throw new Error(`Two routes are named ${String(id)}`);
    describedRoutes.set(id, { ...contract, summary, handler: value as object });
  };
}
