import { readdirSync } from 'node:fs';
import 'reflect-metadata';

/** All that the source files with this ending export, so that a test misses no new one. */
export async function exportsOf(ending: string) {
  const files = readdirSync(new URL('../../src', import.meta.url), { recursive: true }).map(String);
  const modules = files
    .filter((file) => file.endsWith(ending))
    .map((file) => import(`../../src/${file}`));
  return (await Promise.all(modules)).flatMap((module) => Object.values(module));
}
