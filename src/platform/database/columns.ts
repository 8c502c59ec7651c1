import { Column } from 'typeorm';

/** The order in which rows were made, which list cursors point into. */
export const Ordinal = () =>
  Column({ type: 'bigint', generated: 'identity', generatedIdentity: 'ALWAYS', update: false });

export function snakeCase(property: string): string {
  return property.replaceAll(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
}
