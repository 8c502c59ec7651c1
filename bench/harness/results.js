import { existsSync } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { format } from 'prettier';
import { ROOT } from './machine.js';

const FILE = join(ROOT, 'bench/results.json');

export async function readResults() {
  return existsSync(FILE) ? JSON.parse(await readFile(FILE, 'utf8')) : {};
}

const rounded = (_key, value) =>
  typeof value === 'number' && !Number.isInteger(value) ? Number(value.toPrecision(5)) : value;

/** Replaces one scenario whole, so that figures from different runs are never compared. */
export async function saveResult(scenario, result) {
  const json = JSON.stringify({ ...(await readResults()), [scenario]: result }, rounded);
  await writeFile(FILE, await format(json, { parser: 'json', printWidth: 100 }));
}
