import { readFileSync } from 'node:fs';
import { basename } from 'node:path';

/** A Lua file that Redis runs atomically, and the type of its reply. */
export class Script<Reply> {
  declare readonly reply: Reply;
  readonly name: string;
  readonly lua: string;

  /** `importer` is the `import.meta.url` of a module beside the file. */
  constructor(file: string, importer: string) {
    const url = new URL(file, importer);
    this.name = `${basename(new URL('.', url).pathname)}/${file}`;
    this.lua = readFileSync(url, 'utf8');
  }
}
