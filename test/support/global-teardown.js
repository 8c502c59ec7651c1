import { rmSync } from 'node:fs';

export default async function stopSharedPostgres() {
  await globalThis.sharedPostgres.stop();
  rmSync(globalThis.sharedPostgres.folder, { recursive: true });
}
