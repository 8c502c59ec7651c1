import { fileURLToPath } from 'node:url';

export type Env = Record<string, string | undefined>;

export const built = (file: string) =>
  fileURLToPath(new URL(`../../dist/${file}`, import.meta.url));
