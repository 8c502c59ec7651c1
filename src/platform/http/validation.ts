import {
  createParamDecorator,
  type ArgumentMetadata,
  type ExecutionContext,
  type PipeTransform,
} from '@nestjs/common';
import { plainToInstance } from 'class-transformer';
import { isObject, isUUID, validateSync, type ValidationError } from 'class-validator';
import type { FastifyRequest } from 'fastify';
import { RefusalError, invalid, type FieldError } from './refusal.js';

const RULES = { whitelist: true, forbidNonWhitelisted: true, stopAtFirstError: true };

/** Turns a body or a query string into its parameter's class, or refuses it field by field. */
export const validated: PipeTransform<unknown, object> = {
  transform(input = {}, { metatype, type }: ArgumentMetadata) {
    if (!metatype) throw new TypeError('A validated parameter needs a class as its type');
    if (!isObject(input)) refuse({ field: type, message: `the ${type} must be a JSON object` });

    // class-transformer would recurse through any depth of nesting, and drop these names silently.
    for (const [field, value] of Object.entries(input)) {
      if (field in Object.prototype) refuse(unknownField(field));
      if (typeof value === 'object' && value !== null) {
        refuse({ field, message: `${field} must be a single value, not a list or an object` });
      }
    }

    const instance = plainToInstance<object, object>(metatype, input);
    const errors = validateSync(instance, RULES);
    if (errors.length > 0) refuse(...errors.map(fieldError));
    return instance;
  },
};

/** A path parameter that is one of our ids. Lower-cased, as Redis keys tell the cases apart. */
export const Id = createParamDecorator((field: string, context: ExecutionContext): string => {
  const id =
    context.getArgByIndex<FastifyRequest<{ Params: Record<string, string> }>>(0).params[field];
  if (!id || !isUUID(id, 'loose')) refuse({ field, message: `${field} must be a UUID` });
  return id.toLowerCase();
});

/** For a route that takes no input: no body, an empty one and `{}` pass. */
export const NoBody = createParamDecorator((_: unknown, context: ExecutionContext): void => {
  const { body } = context.getArgByIndex<FastifyRequest>(0);
  if (body === undefined) return;
  if (!isObject(body)) refuse({ field: 'body', message: 'the body must be empty or {}' });
  const fields = Object.keys(body);
  if (fields.length > 0) refuse(...fields.map(unknownField));
});

function fieldError({ property: field, value, constraints = {} }: ValidationError): FieldError {
  if (constraints.whitelistValidation) return unknownField(field);
  const message = value === undefined ? `${field} is required` : Object.values(constraints).join();
  return { field, message };
}

function unknownField(field: string): FieldError {
  return { field, message: `${field} is not a known field` };
}

function refuse(...errors: FieldError[]): never {
  throw new RefusalError(invalid(...errors));
}
