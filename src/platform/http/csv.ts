import { Readable } from 'node:stream';
import { StreamableFile, createParamDecorator, type ExecutionContext } from '@nestjs/common';
import { stringify, type Options } from 'csv-stringify/sync';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { logFault } from '../telemetry/log.js';

/** Spreadsheets need the BOM to read UTF-8, and would run text that begins like a formula. */
export const SPREADSHEET_CSV: Options = {
  header: true,
  bom: true,
  record_delimiter: 'windows',
  quoted_match: /[\r\n;\t]/,
  escape_formulas: true,
  cast: { date: (date) => date.toISOString() },
};

export const WantsCsv = createParamDecorator((_: unknown, context: ExecutionContext): boolean => {
  const [request, reply] = context.getArgs<[FastifyRequest, FastifyReply]>();
  void reply.header('vary', [reply.getHeader('vary') ?? [], 'Accept'].flat().join(', '));
  return /^\s*text\/csv\b/i.test(request.headers.accept ?? '');
});

/** A failure midway breaks the connection, so that half a file never passes for a whole one. */
export function csvFile(
  name: string,
  columns: readonly string[],
  pages: Iterable<object[]> | AsyncIterable<object[]>,
): StreamableFile {
  // A page at a time, since a stream's cost for each row would be most of the work.
  async function* lines() {
    let header = true;
    const format = (rows: object[]) =>
      stringify(rows, { ...SPREADSHEET_CSV, columns, header, bom: header });
    for await (const rows of pages) {
      yield format(rows);
      header = false;
    }
    if (header) yield format([]);
  }
  const csv = Readable.from(lines(), { objectMode: false });
  csv.on('error', (error) => logFault('Csv', error));
  return new StreamableFile(csv, {
    type: 'text/csv; charset=utf-8',
    disposition: `attachment; filename="${name}.csv"`,
  });
}
