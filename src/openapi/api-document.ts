import { Injectable, type INestApplication } from '@nestjs/common';
import {
  DocumentBuilder,
  SwaggerModule,
  type OpenAPIObject,
  type OperationObject,
  type ParameterObject,
} from '@nestjs/swagger';
import { accessRuleOf, type AccessRule } from '../platform/http/access-rule.js';
import { describedRoutes } from '../platform/http/operation.js';
import { MANIFEST } from '../platform/manifest.js';
import { HEADERS } from './headers.js';
import { Problem } from './problem.view.js';
import { responsesOf } from './responses.js';

const INTRODUCTION = `Sells a limited stock to a crowd, one unit to a buyer, and never oversells.

- Amounts are whole minor units of their currency: 19900 is 199.00 EUR, but 19900 JPY.
- Times need an offset, and come back in UTC.
- Errors are RFC 9457 problems with a stable \`code\`. An unknown field is an error.
- What belongs to another buyer or organization is \`not_found\`.`;

const TAGS = {
  Buying: 'What a storefront calls during the rush.',
  Sales: 'A product, a stock, a price and a span of time.',
  Products: "An organization's catalog.",
  Purchases: 'Payment, cancellation and the audit.',
  Reports: 'One for each business day.',
  Operations: 'Probes and erasure.',
};

@Injectable()
export class ApiDocument {
  private app?: INestApplication;

  /** Nest cannot inject the application itself, which the scanner needs. */
  describe(app: INestApplication): void {
    this.app = app;
  }

  build(): OpenAPIObject {
    if (!this.app) throw new Error('There is no application to describe');
    const views = [...describedRoutes.values()].flatMap(
      ({ returns, lists }) => returns ?? lists ?? [],
    );
    const document = SwaggerModule.createDocument(this.app, outline(), {
      operationIdFactory: (_controller, method) => method,
      extraModels: [Problem, ...views],
    });
    for (const [path, methods] of Object.entries(document.paths)) {
      for (const operation of Object.values(methods) as OperationObject[])
        complete(operation, path);
    }
    return { ...document, components: { ...document.components, headers: HEADERS } };
  }
}

function outline() {
  const builder = new DocumentBuilder()
    .setTitle('flash-sale')
    .setDescription(INTRODUCTION)
    .setVersion(MANIFEST.version)
    .addBearerAuth({
      type: 'http',
      description: 'A JWT with `sub` and `exp`. Staff and payments also need `roles` and `org`.',
    });
  for (const [name, description] of Object.entries(TAGS)) builder.addTag(name, description);
  return builder.build();
}

function complete(operation: OperationObject, path: string): void {
  const route = describedRoutes.get(operation.operationId ?? '');
  const rule = route && accessRuleOf(route.handler);
  if (!rule) throw new Error(`${path} needs an @Operation and an access rule`);

  operation.summary = route.summary;
  operation.description = whoMayCall(rule);
  operation.security = rule.kind === 'signed-in' ? [{ bearer: [] }] : [];
  operation.parameters = withIds((operation.parameters ?? []) as ParameterObject[], path);
  operation.responses = responsesOf(operation, rule, route);
}

function whoMayCall(rule: AccessRule): string {
  if (rule.kind === 'unguarded') return 'For anyone, with no rate limit.';
  if (rule.kind === 'public')
    return "For anyone. It counts against the address, not a token's quota.";
  const roles = rule.anyRoleOf?.map((role) => `\`${role}\``).join(' or ');
  return roles ? `Needs the role ${roles}.` : 'For anyone who is signed in.';
}

/** The scanner cannot see `@Id`, so the path's parameters that it missed are our UUIDs. */
function withIds(scanned: ParameterObject[], path: string): ParameterObject[] {
  const ids = (path.match(/(?<=\{)\w+/g) ?? [])
    .filter((name) => !scanned.some((found) => found.name === name))
    .map((name): ParameterObject => ({
      name,
      in: 'path',
      required: true,
      schema: { type: 'string', format: 'uuid' },
    }));
  return [...ids, ...scanned];
}
