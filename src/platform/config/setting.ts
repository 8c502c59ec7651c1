import { Transform } from 'class-transformer';
import { ValidateBy } from 'class-validator';

/** A variable that must pass `isValid`; `expected` finishes the sentence "NAME must be …". */
export function Setting(expected: string, isValid: (value: string) => boolean): PropertyDecorator {
  return rule(expected, (value) => typeof value === 'string' && isValid(value));
}

export function Whole(min: number, max: number): PropertyDecorator {
  return both(
    parsed((text) => (/^\d+$/.test(text) ? Number(text) : text)),
    rule(
      `a whole number from ${min} to ${max}`,
      (value) => typeof value === 'number' && value >= min && value <= max,
    ),
  );
}

export function Flag(): PropertyDecorator {
  return both(
    parsed((text) =>
      /^(true|yes|on|1)$/i.test(text) ? true : /^(false|no|off|0)$/i.test(text) ? false : text,
    ),
    rule('true or false', (value) => typeof value === 'boolean'),
  );
}

export function OneOf(choices: readonly string[]): PropertyDecorator {
  return both(
    parsed((text) => text.toLowerCase()),
    Setting(`one of ${choices.join(', ')}`, (value) => choices.includes(value)),
  );
}

export function List(expected: string, isValid: (item: string) => boolean): PropertyDecorator {
  return both(
    parsed((text) => text.split(/\s*,\s*/).filter(Boolean)),
    rule(
      `a comma-separated list of ${expected}`,
      (value) => Array.isArray(value) && value.length > 0 && value.every(isValid),
    ),
  );
}

export function hasScheme(...schemes: string[]): (value: string) => boolean {
  return (value) => schemes.includes(URL.parse(value)?.protocol.slice(0, -1) ?? '');
}

// Nest's applyDecorators would load all of Nest for a command that only reads settings.
function both(first: PropertyDecorator, second: PropertyDecorator): PropertyDecorator {
  return (target, name) => {
    first(target, name);
    second(target, name);
  };
}

function parsed(parse: (text: string) => unknown): PropertyDecorator {
  return Transform(({ value }) => parse(String(value)));
}

// Messages never repeat the value, which may hold a password.
function rule(expected: string, validate: (value: unknown) => boolean): PropertyDecorator {
  return ValidateBy({
    name: 'setting',
    validator: {
      validate,
      defaultMessage: (args) =>
        `$property ${args?.value === undefined ? 'is not set; it ' : ''}must be ${expected}`,
    },
  });
}
