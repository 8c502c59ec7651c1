import { call } from './api.js';
import { $, onAction, say } from './dom.js';
import { showReports } from './reports.js';
import { openConsole } from './sale-console.js';
import { dropToken, keepToken, subject, token } from './session.js';
import { openShop, showPurchases } from './shop.js';

const notice = $('#session-notice');

/** Issuers keep roles in different claims, so the page asks the service what the token may see. */
async function itemsIfAllowed(path) {
  try {
    return (await call('GET', path)).items;
  } catch (problem) {
    if (problem.code === 'forbidden') return undefined;
    throw problem;
  }
}

async function enter() {
  showPurchases(await itemsIfAllowed('me/purchases'));
  say($('#subject'), subject());
  const [sales, reports] = await Promise.all(
    ['staff/sales?limit=500', 'reports?limit=31'].map(itemsIfAllowed),
  );
  if (sales) openConsole(sales);
  if (reports) showReports(reports);
}

function showSession() {
  $('#sign-in').hidden = Boolean(token());
  $('#signed-in').hidden = !token();
}

onAction($('#sign-in'), notice, () => {
  if (!keepToken($('#sign-in input').value))
    throw new Error('That is not a token. A JWT begins with "eyJ".');
  location.reload();
});
onAction($('#sign-out'), notice, () => {
  dropToken();
  location.reload();
});

showSession();
openShop();
if (token()) {
  enter().catch((problem) => {
    if (problem.code === 'unauthenticated') dropToken();
    showSession();
    say(notice, problem.message, 'bad');
  });
}
