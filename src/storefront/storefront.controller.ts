import { readdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Controller, Get, Headers, Param } from '@nestjs/common';
import { ApiExcludeController } from '@nestjs/swagger';
import { ApiDocument } from '../openapi/api-document.js';
import { UNUSUAL_MINOR_DIGITS } from '../platform/currency.js';
import { Unguarded } from '../platform/http/access-rule.js';
import { notFound } from '../platform/http/refusal.js';
import { StaticFile } from './static-file.js';

const PUBLIC_FOLDER = fileURLToPath(new URL('public', import.meta.url));
const PATHS = [
  ...readdirSync(PUBLIC_FOLDER).map((name) => join(PUBLIC_FOLDER, name)),
  ...['swagger-ui-bundle.js', 'swagger-ui.css'].map((name) =>
    createRequire(import.meta.url).resolve(`swagger-ui-dist/${name}`),
  ),
];

const KeptVersion = () => Headers('if-none-match');

@ApiExcludeController()
@Controller()
export class StorefrontController {
  /** A request only picks from these, so no part of its URL reaches the file system. */
  private readonly files = new Map(PATHS.map((path) => [basename(path), StaticFile.at(path)]));

  constructor(api: ApiDocument) {
    this.files.set(
      'openapi.json',
      StaticFile.json(() => api.build()),
    );
    this.files.set(
      'minor-digits.json',
      StaticFile.json(() => UNUSUAL_MINOR_DIGITS),
    );
  }

  @Get()
  @Unguarded()
  page(@KeptVersion() kept?: string) {
    return this.asset('index.html', kept);
  }

  @Get('docs')
  @Unguarded()
  docs(@KeptVersion() kept?: string) {
    return this.asset('docs.html', kept);
  }

  @Get('openapi.json')
  @Unguarded()
  openApi(@KeptVersion() kept?: string) {
    return this.asset('openapi.json', kept);
  }

  @Get('assets/:name')
  @Unguarded()
  asset(@Param('name') name: string, @KeptVersion() kept?: string) {
    return this.files.get(name)?.unless(kept) ?? notFound('file');
  }
}
