import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { extname } from 'node:path';
import { Answer, JSON_TYPE } from '../platform/http/answer.js';

const TYPES: Record<string, string> = {
  '.css': 'text/css; charset=utf-8',
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.json': JSON_TYPE,
  '.svg': 'image/svg+xml',
};

/** Nothing inline and nothing from elsewhere. Swagger UI's icons are `data:` images. */
const CONTENT_SECURITY_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self' data:",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ');

/** Text that is made when it is first asked for, and never changes while the process runs. */
export class StaticFile {
  private answer?: Answer;

  private constructor(
    private readonly extension: string,
    private readonly load: () => string,
  ) {}

  static at(path: string): StaticFile {
    return new StaticFile(extname(path), () => readFileSync(path, 'utf8'));
  }

  static json(make: () => unknown): StaticFile {
    return new StaticFile('.json', () => JSON.stringify(make()));
  }

  /** The file, unless the browser has kept this very version. */
  unless(ifNoneMatch = ''): Answer {
    this.answer ??= this.prepare(this.load());
    const { etag = '' } = this.answer.headers;
    return ifNoneMatch.includes(etag) ? new Answer(304, this.answer.headers, '') : this.answer;
  }

  private prepare(text: string): Answer {
    const headers = {
      'content-type': TYPES[this.extension] ?? 'text/plain; charset=utf-8',
      'cache-control': 'no-cache',
      // Of the content, because npm gives every version's files the same modification time.
      etag: `"${createHash('sha256').update(text).digest('base64url')}"`,
      'content-security-policy': CONTENT_SECURITY_POLICY,
      'x-content-type-options': 'nosniff',
    };
    return new Answer(200, headers, text);
  }
}
