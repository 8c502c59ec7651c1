import { signedRequest } from './api.js';
import { $, element, onAction, say } from './dom.js';
import { count, money } from './format.js';

const picker = $('#picked-report');
const notice = $('#reports-notice');

export function showReports(reports) {
  $('#reports').hidden = false;
  $('#report-controls').hidden = reports.length === 0;
  if (reports.length === 0)
    return say(notice, 'The first report comes when the business day ends.');

  picker.append(...reports.map(({ date }) => new Option(date)));
  picker.addEventListener('change', () => show(reports[picker.selectedIndex]));
  onAction($('#download-report'), notice, download);
  show(reports[0]);
}

function show({ lines, refundsOwed }) {
  $('#report').hidden = lines.length === 0;
  $('#report tbody').replaceChildren(...lines.map(row));
  if (refundsOwed.length > 0)
    say(notice, `Refunds owed: ${count(refundsOwed.length)}. The CSV lists them.`, 'wait');
  else say(notice, lines.length > 0 ? '' : 'Nothing was sold that day.');
}

function row({ productName, soldUnits, cancelledUnits, netMinor, paidMinor, currency }) {
  const cells = [
    productName,
    count(soldUnits),
    count(cancelledUnits),
    money(netMinor, currency),
    money(paidMinor, currency),
  ];
  return element('tr', ...cells.map((text) => element('td', text)));
}

/** A plain link could not carry the token. */
async function download() {
  const date = picker.value;
  const response = await signedRequest('GET', `reports/${date}`, undefined, 'text/csv');
  const href = URL.createObjectURL(await response.blob());
  Object.assign(element('a'), { href, download: `report-${date}.csv` }).click();
  URL.revokeObjectURL(href);
}
