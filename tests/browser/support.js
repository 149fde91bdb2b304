/* Making reports in a scratch copy of the samples, and opening them. */
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { cpSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { launch } from './browsers.js';

export const scratch = mkdtempSync(join(tmpdir(), 'profkit-browser-'));
cpSync(new URL('../../samples', import.meta.url), scratch, { recursive: true });
process.on('exit', () => rmSync(scratch, { recursive: true }));

export const browser = await launch();
const page = await browser.newPage();
page.setDefaultTimeout(15000);
const file = join(scratch, 'report.html');
const url = pathToFileURL(file).href;
const trouble = [];
page.on('console', (message) => trouble.push(message.text()));
page.on('pageerror', (error) => trouble.push(error.stack));
page.on('request', (request) => request.url().split('#')[0] === url || trouble.push(request.url()));

export function write(name, content) {
  writeFileSync(join(scratch, name), content);
  return name;
}

/** Runs a command, whose words have spaces between, in a directory of the scratch copy. */
export function attempt(command, directory = '.') {
  return spawnSync(process.env.PROFKIT, command.split(' '), {
    cwd: join(scratch, directory),
    encoding: 'utf8',
    maxBuffer: 1 << 28,
    env: { ...process.env, PROFKIT_DB: '' },
  });
}

export function profkit(command, directory) {
  const { status, stdout, stderr } = attempt(command, directory);
  assert.equal(status, 0, stderr);
  return stdout;
}

export const jsonRows = (command, directory) => JSON.parse(profkit(`${command} --json`, directory)).rows;

/**
 * A test of a page. `body` gets the page, and a function that makes the report of some arguments and opens it. Any message on the
 * console, any script error and any request but for the page itself fails the test.
 */
export function pageTest(name, body, width = 1280) {
  test(name, async () => {
    await page.goto('about:blank');
    await page.setViewportSize({ width, height: 800 });
    trouble.length = 0;
    try {
      await body(page, async (inputs, fragment = '', directory) => {
        profkit(`report ${inputs} -o ${file}`, directory);
        await page.goto('about:blank');
        await page.goto(`${url}#${fragment}`);
        return file;
      });
    } finally {
      assert.deepEqual(trouble, []);
    }
  });
}

/** The same test on a desktop and on a phone. */
export function screenTest(name, body) {
  for (const width of [1280, 390]) pageTest(`${name} (${width} px)`, body, width);
}

/** Checks that an element lies within the window's width, and that its middle can be seen without scrolling. */
export async function assertInView(locator) {
  const isSeen = await locator.evaluate((element) => {
    const { left, right, top, height, width } = element.getBoundingClientRect();
    const hit = document.elementFromPoint(left + width / 2, top + height / 2);
    return width > 0 && left >= 0 && right <= document.documentElement.clientWidth + 1 && element.contains(hit);
  });
  assert.ok(isSeen, `${locator} is not in view`);
}

/** Presses Back, which within one page loads nothing that could be waited for. */
export const goBack = (page) =>
  page.evaluate(
    () =>
      new Promise((resolve) => {
        addEventListener('popstate', () => resolve(), { once: true });
        history.back();
      }),
  );

export const addressOf = (page) => page.evaluate(() => location.href);

export const openTab = (page, name) => page.locator('nav').getByRole('link', { name, exact: true }).click();

const cellsOf = (scope, column) => scope.locator(`td[data-column="${column}"]`);

export const texts = (scope, column) => cellsOf(scope, column).allTextContents();

/** Whole names, which a long one has only in its tooltip. */
export const names = (scope, column = 'name') =>
  cellsOf(scope, column)
    .locator('.name')
    .evaluateAll((spans) => spans.map((span) => span.title));

/** The unrounded figures in the tooltips of a column of costs. */
export const costs = (scope, column) =>
  cellsOf(scope, column).evaluateAll((cells) =>
    cells.map((cell) => (cell.title ? parseFloat(cell.title.replaceAll(',', '')) : null)),
  );

export const pluck = (rows, column) => rows.map((row) => row[column]);

/** Opens the page's present address afresh, and checks that it shows the same. */
export async function assertRestored(page) {
  const [before, url] = [await page.locator('main').innerText(), await addressOf(page)];
  await page.goto('about:blank');
  await page.goto(url);
  assert.equal(await page.locator('main').innerText(), before);
}
