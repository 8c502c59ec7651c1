import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome'];
const ON_MACOS = '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome';

function findChromium() {
  const onPath = process.env.PATH.split(delimiter).flatMap((folder) =>
    NAMES.map((name) => join(folder, name)),
  );
  return [process.env.TEST_CHROMIUM, ...onPath, ON_MACOS].find((path) => path && existsSync(path));
}

/** Its path, or nothing if it cannot be installed: then only the tests that need it fail. */
export function provideChromium() {
  if (!findChromium()) installChromium();
  return findChromium() ?? '';
}

function installChromium() {
  const sudo = process.getuid() === 0 ? '' : 'sudo ';
  const command =
    process.platform === 'darwin'
      ? 'brew install --cask google-chrome'
      : `${sudo}apt-get update && ${sudo}env DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends chromium fonts-dejavu-core`;
  console.error(`The page's tests need Chromium. Running: ${command}`);
  spawnSync(command, { shell: true, stdio: ['inherit', 2, 2] });
}
