import assert from 'node:assert/strict';
import { existsSync, mkdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import {
  attempt,
  browser,
  costs,
  jsonRows,
  names,
  openTab,
  pageTest,
  pluck,
  scratch,
  texts,
  write,
} from './support.js';

const MARKUP = [
  '</script><script>console.log(1)</script>',
  '<img src=x onerror="console.log(2)">',
  '<!--<script>',
  '"\'&amp;\\ ]]> --> /* scripts */',
  '</text></svg><b>bold',
  '__proto__',
];

pageTest('names, paths and source text stay text, in the graph too', async (page, open) => {
  write('<i>.c', `${MARKUP.join('\n')}\n`);
  const calls = MARKUP.map((name, i) => `cfn=${name}\ncalls=1 1\n1 ${100 - i}\n`).join('');
  const bodies = MARKUP.map((name, i) => `fn=${name}\n${i + 1} ${100 - i}\n`).join('');
  const file = write(
    '<b>".out',
    Buffer.from(
      `events: Ir\ncmd: </script>\nfl=<i>.c\nfn=main\n1 1\n${calls}${bodies}fn=bad\xff\xfe\n1 50\n\ntotals: 636\n`,
      'latin1',
    ),
  );
  await open(file, 'tab=functions');
  assert.deepEqual(await names(page), [...MARKUP, 'bad\ufffd\ufffd', 'main']);
  await page.getByRole('link', { name: MARKUP[2], exact: true }).click();
  assert.deepEqual(await texts(page, 'text'), MARKUP);
  await openTab(page, 'Call graph');
  const tooltips = await page.locator('.node title').allTextContents();
  for (const name of MARKUP)
    assert.ok(
      tooltips.some((tooltip) => tooltip.includes(name)),
      name,
    );
  await openTab(page, 'Flame graph');
  for (const name of MARKUP) assert.equal(await page.getByRole('button', { name, exact: true }).count(), 1);
  assert.equal(await page.locator('script, img').count(), 2);
  assert.ok((await page.title()).startsWith(file));
});

test('the content security policy forbids a request', async () => {
  assert.equal(attempt('report words/callgrind.out -o policy.html').status, 0);
  const page = await browser.newPage();
  await page.goto(`file://${join(scratch, 'policy.html')}`);
  const ask = () =>
    fetch('data:,').then(
      () => 'allowed',
      () => 'refused',
    );
  assert.equal(await page.evaluate(ask), 'refused');
  await page.goto('about:blank');
  assert.equal(await page.evaluate(ask), 'allowed');
  await page.close();
});

pageTest('source from outside --source-dir and the current directory is never embedded', async (page, open) => {
  const outside = join(scratch, write('private.txt', 'not for the page\n'));
  mkdirSync(join(scratch, 'project'));
  symlinkSync(outside, join(scratch, 'project/link.c'));
  write('project/own.c', 'int own;\n');
  write(
    'project/paths.out',
    `events: Ir\n${[outside, '../private.txt', 'link.c', 'own.c']
      .map((path, i) => `fl=${path}\nfn=f${i}\n1 5\n`)
      .join('')}\ntotals: 20\n`,
  );
  const confined = readFileSync(await open('paths.out', '', 'project'), 'utf8');
  assert.deepEqual([confined.includes('not for the page'), confined.includes('int own;')], [false, true]);
  assert.ok(readFileSync(await open('paths.out --source-dir ..', '', 'project'), 'utf8').includes('not for the page'));
});

pageTest('a damaged input has its warning on the first screen, also in a comparison', async (page, open) => {
  const whole = readFileSync(join(scratch, 'words/callgrind.out'));
  const file = write('cut.out', whole.subarray(0, whole.length / 2));
  const { warnings } = JSON.parse(attempt(`flat ${file} --json`).stdout);
  for (const inputs of [file, `words/callgrind.out --to ${file}`]) {
    await open(inputs);
    assert.deepEqual(
      await page.locator('.warning').allTextContents(),
      warnings.map((warning) => `Warning ${warning}`),
    );
    assert.equal(await page.locator('td .tag.error').textContent(), 'incomplete');
  }
});

pageTest('a caveat of the command line is on the first screen', async (page, open) => {
  await open(
    `${write('ir.out', 'events: Ir\nfn=a\n1 5\ntotals: 5\n')} ${write('dr.out', 'events: Dr\nfn=a\n1 5\ntotals: 5\n')}`,
  );
  assert.match(await page.locator('.headline .message').textContent(), /dr.out does not record Ir/);
});

pageTest('rows that do not fit are counted, with their cost, and the costliest stay', async (page, open) => {
  const count = 40000;
  const functions = Array.from(
    { length: count },
    (_, i) => `fn=${'long_name_'.repeat(25)}${i}\n1 ${i < 20000 ? 1 : 2}\n`,
  );
  const file = write('many.out', `events: Ir\n${functions.join('')}\ntotals: 60000\n`);
  assert.ok(statSync(await open(file, 'tab=functions')).size < 10e6);
  const numbers = async (locator) => (await locator.textContent()).replaceAll(',', '').match(/\d+/g).map(Number);
  const [kept] = await numbers(page.getByRole('status'));
  assert.deepEqual(await numbers(page.locator('.left-out')), [count - kept, 60000 - 2 * kept, 2]);
  await page.getByRole('button', { name: 'Show more' }).click();
  assert.deepEqual(await costs(page, 'self'), pluck(jsonRows(`flat ${file} --top 200`), 'self'));
});

pageTest('an address that makes no sense still shows a page', async (page, open) => {
  for (const tab of ['nowhere', 'functions', 'graph', 'flame', 'build', 'phases', 'passes']) {
    await open(
      'words/callgrind.out kotlin/build.log',
      `tab=${tab}&event=x&row=-1&zoom=1e9&sort=constructor&rows=x&open=a.b&camera=1_2_0&report=9`,
    );
    assert.ok(await page.locator('td, .frame, .node').count(), tab);
  }
});

test('a report that fails says why, and leaves no file', () => {
  write('empty.out', 'events: Ir\n\ntotals: 0\n');
  for (const [command, status, reason] of [
    ['empty.out -o failed.html', 1, /holds no cost/],
    ['words/callgrind.out --metric Dr -o failed.html', 2, /metric/],
    ['words/callgrind.out --inclusive -o failed.html', 2, /for the report of a comparison/],
    ['words/callgrind.out --to words/memcheck.log -o failed.html', 1, /has no profile/],
    ['words/callgrind.out -o failed.csv', 2, /use \.html/],
  ]) {
    const result = attempt(`report ${command}`);
    assert.equal(result.status, status, result.stderr);
    assert.match(result.stderr, reason);
    assert.equal(existsSync(join(scratch, command.split(' ').at(-1))), false);
  }
});
