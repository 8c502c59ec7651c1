import { applyDecorators, type Type } from '@nestjs/common';
import { ApiProperty, type ApiPropertyOptions } from '@nestjs/swagger';
import { Transform } from 'class-transformer';
import { ValidateBy, ValidateIf, isIn, isISO4217CurrencyCode, isUUID } from 'class-validator';
import { DateTime } from 'luxon';
import { MAX_ID_LENGTH } from './limits.js';

const MAX_AMOUNT_MINOR = 1_000_000_000_000;

/** RFC 3339, and its neighbours: Java leaves out :00 seconds, `%z` the colon, Postgres the minutes. */
const TIME_WITH_OFFSET =
  /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]([01]\d|2[0-3])(:?[0-5]\d)?)$/i;

/**
 * Checks a field and gives it its OpenAPI schema. `expected` finishes the sentence "field must
 * be …", and `parse` brings a string to its usual form.
 */
export function Field(
  schema: ApiPropertyOptions,
  expected: string,
  validate: (value: unknown) => boolean,
  parse: (text: string) => unknown = (text) => text,
): PropertyDecorator {
  return applyDecorators(
    ApiProperty(schema),
    Transform(({ value }): unknown => (typeof value === 'string' ? parse(value) : value)),
    ValidateBy({
      name: 'field',
      validator: {
        validate: (value) => validate(value),
        defaultMessage: (args) => {
          const isQuoted = typeof args?.value === 'string' && schema.type !== 'string';
          return `$property must be ${expected}${isQuoted ? ', without quotes' : ''}`;
        },
      },
    }),
  );
}

export const About = (description: string) => ApiProperty({ description });

/** May be left out, and is then what its class initializes it to. It does not let `null` through. */
export const Omittable = (): PropertyDecorator => (prototype, field) => {
  const blank = new (prototype.constructor as Type<Record<string | symbol, unknown>>)();
  ApiProperty({ required: false, default: blank[field] })(prototype, field);
  ValidateIf((_, value) => value !== undefined)(prototype, field);
};

export const Nullable = () =>
  applyDecorators(
    ApiProperty({ nullable: true }),
    ValidateIf((_, value) => value !== null),
  );

/** Postgres cannot store NUL, and half a surrogate pair would be saved as other text. */
export function isText(value: unknown, maxLength = MAX_ID_LENGTH, minLength = 1): value is string {
  return (
    typeof value === 'string' &&
    value.length >= minLength &&
    value.length <= maxLength &&
    value.isWellFormed() &&
    !value.includes('\0')
  );
}

export const Text = (maxLength = MAX_ID_LENGTH, minLength = 1) =>
  Field(
    { type: 'string', minLength, maxLength },
    `text of ${minLength} to ${maxLength} characters, with no NUL`,
    (value) => isText(value, maxLength, minLength),
    (text) => text.trim(),
  );

/** Somebody else's identifier, which is kept exactly as it is given. */
export const Opaque = () =>
  Field(
    { type: 'string', minLength: 1, maxLength: MAX_ID_LENGTH },
    `text of 1 to ${MAX_ID_LENGTH} characters, with no NUL`,
    isText,
  );

export const Uuid = () =>
  Field(
    { type: 'string', format: 'uuid' },
    'a UUID',
    (value) => isUUID(value, 'loose'),
    (text) => text.toLowerCase(),
  );

export const Integer = (min: number, max: number, parse?: (text: string) => unknown) =>
  Field(
    { type: 'integer', minimum: min, maximum: max },
    `a whole number from ${min} to ${max}`,
    (value) => typeof value === 'number' && Number.isInteger(value) && value >= min && value <= max,
    parse,
  );

/** For responses, where a number has no bound to check. */
export const Count = () => ApiProperty({ type: 'integer' });

export const Amount = () =>
  applyDecorators(Integer(0, MAX_AMOUNT_MINOR), ApiProperty({ example: 19_900 }));

export const Flag = () =>
  Field({ type: 'boolean' }, 'true or false', (value) => typeof value === 'boolean');

export const OneOf = (values: readonly string[]) =>
  Field({ type: 'string', enum: [...values] }, `one of ${values.join(', ')}`, (value) =>
    isIn(value, values),
  );

export const Currency = () =>
  Field(
    { type: 'string', pattern: '^[A-Za-z]{3}$', example: 'EUR' },
    'an ISO 4217 code, such as EUR',
    isISO4217CurrencyCode,
    (text) => text.trim().toUpperCase(),
  );

export const Time = () =>
  Field(
    { type: 'string', format: 'date-time' },
    'an RFC 3339 time with an offset, such as 2030-06-01T12:00:00Z, from 1970 to 2199',
    (value) => value instanceof Date && value.getTime() >= 0 && value.getUTCFullYear() < 2200,
    (text) => {
      // An unescaped "+" in a query string arrives as a space.
      const time = text.trim().replace(/(:\d\d(?:\.\d+)?) (?=\d\d:?\d\d$)/, '$1+');
      return TIME_WITH_OFFSET.test(time)
        ? DateTime.fromISO(time.replace(' ', 'T')).toJSDate()
        : text;
    },
  );
