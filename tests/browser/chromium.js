import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';

/** Starts the system's Chromium; playwright-core downloads none. */
export function launch() {
  const executablePath = process.env.PATH.split(delimiter)
    .map((directory) => join(directory, 'chromium'))
    .find(existsSync);
  if (!executablePath) throw new Error('there is no chromium on PATH; install it');
  return chromium.launch({ executablePath });
}
