import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { aptCommands, runInstaller } from '../../dist/cli/local/servers/install.js';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome'];
const ON_MACOS = '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome';

function findChromium() {
  const onPath = process.env.PATH.split(delimiter).flatMap((folder) =>
    NAMES.map((name) => join(folder, name)),
  );
  return [process.env.TEST_CHROMIUM, ...onPath, ON_MACOS].find((path) => path && existsSync(path));
}

/** Its path, or nothing if it does not get installed: then only the tests that need it fail. */
export async function provideChromium() {
  if (!findChromium()) {
    const commands =
      process.platform === 'darwin'
        ? [['brew', 'install', '--cask', 'google-chrome']]
        : aptCommands(['chromium', 'fonts-dejavu-core']);
    await runInstaller('Chromium', commands).catch((error) => console.error(error.message));
  }
  return findChromium() ?? '';
}
