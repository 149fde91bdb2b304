import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium, firefox } from 'playwright-core';

export const isFirefox = process.env.PROFKIT_BROWSER === 'firefox';

/** Starts the system's browser; playwright-core downloads none. Firefox is driven through WebDriver BiDi. */
export function launch() {
  const name = isFirefox ? 'firefox-esr' : 'chromium';
  const executablePath = process.env.PATH.split(delimiter)
    .map((directory) => join(directory, name))
    .find(existsSync);
  if (!executablePath) throw new Error(`there is no ${name} on PATH; install it`);
  return isFirefox ? firefox.launch({ channel: 'moz-firefox', executablePath }) : chromium.launch({ executablePath });
}
