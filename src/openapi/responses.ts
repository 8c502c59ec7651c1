import { STATUS_CODES } from 'node:http';
import {
  getSchemaPath,
  type ContentObject,
  type OperationObject,
  type ResponseObject,
  type ResponsesObject,
  type SchemaObject,
} from '@nestjs/swagger';
import type { Type } from '@nestjs/common';
import type { AccessRule } from '../platform/http/access-rule.js';
import type { Contract } from '../platform/http/operation.js';
import { STATUS_BY_CODE, type RefusalCode } from '../platform/http/refusal.js';
import { HEADERS_BY_STATUS, headerRefs, type HeaderName } from './headers.js';
import { Problem } from './problem.view.js';

const PROBLEM_TYPE = 'application/problem+json';

const ANY_OTHER_PROBLEM: ResponseObject = {
  description: 'A request that could not be read, or a fault in the service.',
  content: { [PROBLEM_TYPE]: { schema: refTo(Problem) } },
};

/** `scanned` is the operation as Nest found it, with its one status of success. */
export function responsesOf(
  scanned: OperationObject,
  rule: AccessRule,
  contract: Contract,
): ResponsesObject {
  const limited: HeaderName[] = rule.kind === 'unguarded' ? [] : ['RateLimit', 'RateLimit-Policy'];
  const headersOf = (status: string, own: HeaderName[] = []) =>
    headerRefs(['Cache-Control', ...limited, ...(HEADERS_BY_STATUS[status] ?? []), ...own]);
  const responses: ResponsesObject = { default: ANY_OTHER_PROBLEM };

  for (const status of Object.keys(contract.outcomes ?? scanned.responses)) {
    responses[status] = {
      description: contract.outcomes?.[Number(status)] ?? STATUS_CODES[status] ?? status,
      headers: headersOf(status, successHeaders(contract)),
      content: successContent(contract),
    };
  }

  const codes = [...new Set([...commonRefusals(scanned, rule), ...(contract.refuses ?? [])])];
  for (const status of new Set(codes.map((code) => STATUS_BY_CODE[code]))) {
    const own = codes.filter((code) => STATUS_BY_CODE[code] === status);
    const narrowed: SchemaObject = {
      type: 'object',
      properties: { code: { type: 'string', enum: own } },
    };
    responses[status] = {
      description: own.map((code) => `\`${code}\``).join(', '),
      headers: headersOf(String(status)),
      content: { [PROBLEM_TYPE]: { schema: { allOf: [refTo(Problem), narrowed] } } },
    };
  }
  return responses;
}

function* commonRefusals(scanned: OperationObject, rule: AccessRule): Iterable<RefusalCode> {
  if (rule.kind === 'unguarded') return;
  yield* ['invalid_request', 'rate_limited', 'unavailable'] as const;
  if (rule.kind === 'signed-in') yield 'unauthenticated';
  if (rule.kind === 'signed-in' && rule.anyRoleOf) yield 'forbidden';
  if (scanned.requestBody) yield 'payload_too_large';
  if (scanned.parameters?.some((found) => 'in' in found && found.in === 'path')) yield 'not_found';
}

function successHeaders({ cached, csv }: Contract): HeaderName[] {
  const names: HeaderName[] = [];
  if (cached) names.push('Cache-Status');
  if (csv) names.push('Content-Disposition');
  return names;
}

function successContent({ returns, lists, csv }: Contract): ContentObject | undefined {
  const schema = lists ? pageSchema(lists) : returns && refTo(returns);
  const file = { type: 'string', description: 'Every row, for `Accept: text/csv`.' };
  return schema && { 'application/json': { schema }, ...(csv && { 'text/csv': { schema: file } }) };
}

function pageSchema(item: Type): SchemaObject {
  return {
    type: 'object',
    required: ['items', 'nextCursor'],
    properties: {
      items: { type: 'array', items: refTo(item) },
      nextCursor: { type: 'string', nullable: true, description: 'Null on the last page.' },
    },
  };
}

function refTo(model: Type) {
  return { $ref: getSchemaPath(model) };
}
