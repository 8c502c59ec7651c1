import { readdirSync } from 'node:fs';
import { eventually } from './support/index.js';
import { Workspace } from './support/workspace.js';

const workspace = new Workspace();
afterAll(() => workspace.remove());

test('flash-sale local saves the real report where a newcomer can read it', async () => {
  const first = await workspace.local();
  expect((await first.buy()).status).toBe(201);
  await first.stop();

  const soon = new Date(Date.now() + 5000).toISOString().slice(11, 19);
  const { output } = await workspace.local({ BUSINESS_DAY_ENDS_AT: soon });
  await eventually(() => expect(output.stdout).toMatch(/New mail: .*owner@example\.com/), 30_000);

  const mail = readdirSync(workspace.path('mail')).find((name) => name.includes('owner@'));
  expect(workspace.read('mail', mail, 'mail.txt')).toMatch(/Sales report for [^]*Units sold: 1\n/);
  expect(readdirSync(workspace.path('mail', mail))).toContainEqual(expect.stringMatching(/csv$/));
}, 150_000);
