import { chromium } from 'playwright-core';

const NO_CALLS_HOME = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
];

/** Gives the function that opens a URL in a fresh profile of one real Chromium. */
export function useBrowser() {
  let browser;
  beforeAll(async () => {
    const executablePath = process.env.TEST_CHROMIUM;
    if (!executablePath) throw new Error('Install Chromium, or set TEST_CHROMIUM to its path.');
    browser = await chromium.launch({ executablePath, args: NO_CALLS_HOME });
  });
  afterEach(() => Promise.all(browser.contexts().map((context) => context.close())));
  afterAll(() => browser?.close());

  return async (url: string, { before = async (_page) => {}, ...options } = {}) => {
    const page = await browser.newPage({ locale: 'en-US', ...options });
    const requests = [];
    /** Uncaught errors, and whatever the Content-Security-Policy had to block. */
    const faults = [];
    page.on('request', (request) => requests.push(request));
    page.on('pageerror', (error) => faults.push(error.message));
    page.on(
      'console',
      (line) => /Content.Security.Policy/.test(line.text()) && faults.push(line.text()),
    );
    await before(page);
    await page.goto(url);
    return { page, requests, faults };
  };
}
