/** The first cell of a row names it, and the others hold its figures. */
export interface Table {
  readonly title: string;
  readonly columns: string[];
  readonly rows: string[][];
}

export interface Letter {
  readonly subject: string;
  readonly text: string;
  readonly html: string;
}

const CELL_STYLE = 'padding:6px 12px;border-bottom:1px solid #ddd';

/** The same paragraphs and tables as plain text and as HTML. Empty tables are left out. */
export function letter(subject: string, paragraphs: string[], tables: Table[]): Letter {
  const filled = tables.filter(({ rows }) => rows.length > 0);
  return {
    subject,
    text: `${[subject, ...paragraphs, ...filled.map(textTable)].join('\n\n')}\n`,
    html: [
      '<!doctype html><html lang="en"><body style="font-family:sans-serif">',
      `<h1 style="font-size:20px">${escapeHtml(subject)}</h1>`,
      ...paragraphs.map((paragraph) => `<p>${escapeHtml(paragraph)}</p>`),
      ...filled.map(htmlTable),
      '</body></html>',
    ].join('\n'),
  };
}

/** A block a row, as columns line up only in a wide window with a fixed-width font. */
function textTable({ title, columns, rows }: Table): string {
  const blocks = rows.map((row) =>
    row
      .map((cell) => cell.replaceAll(/\s+/g, ' '))
      .map((cell, column) => (column === 0 ? cell : `  ${columns[column]}: ${cell}`))
      .join('\n'),
  );
  return [`${title}\n${'-'.repeat(title.length)}`, ...blocks].join('\n\n');
}

function htmlTable({ title, columns, rows }: Table): string {
  return [
    `<h2 style="font-size:16px">${escapeHtml(title)}</h2>`,
    '<table style="border-collapse:collapse">',
    htmlRow('th', columns),
    ...rows.map((row) => htmlRow('td', row)),
    '</table>',
  ].join('\n');
}

function htmlRow(tag: 'th' | 'td', cells: string[]): string {
  const html = cells.map((cell, column) => {
    const align = column === 0 ? 'left' : 'right';
    return `<${tag} align="${align}" style="${CELL_STYLE}">${escapeHtml(cell)}</${tag}>`;
  });
  return `<tr>${html.join('')}</tr>`;
}

function escapeHtml(text: string): string {
  return text.replaceAll(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`);
}
