/* Builds, and the other inputs that are no profile. */
import assert from 'node:assert/strict';
import { assertRestored, costs, jsonRows, names, openTab, pageTest, pluck, texts, write } from './support.js';

const BUILD = 'kotlin/profile.html kotlin/build.log';

pageTest('tasks, phases and passes have the figures of --json', async (page, open) => {
  await open(BUILD, 'tab=tasks');
  assert.deepEqual(await costs(page, 'duration_ms'), pluck(jsonRows('tasks kotlin/profile.html'), 'duration_ms'));
  await openTab(page, 'Phases');
  const phases = jsonRows('phases kotlin/build.log --sort total_ms,name --columns name,total_ms,median_ms');
  assert.deepEqual(await names(page), pluck(phases, 'name'));
  for (const column of ['total_ms', 'median_ms']) assert.deepEqual(await costs(page, column), pluck(phases, column));
  await open('compile/llvm.txt', 'tab=passes');
  const passes = jsonRows('passes compile/llvm.txt');
  const last = passes.at(-1).report;
  await page.getByLabel('Report').selectOption({ label: last });
  assert.deepEqual(
    await costs(page, 'wall_s'),
    pluck(
      passes.filter((pass) => pass.report === last),
      'wall_s',
    ),
  );
  await open('compile/trace.json', 'tab=details');
  assert.deepEqual(
    await costs(page, 'wall_s'),
    pluck(jsonRows('passes compile/trace.json --by detail --top 100'), 'wall_s'),
  );
});

pageTest('the tree unfolds to the rows of build, and the icicle zooms it', async (page, open) => {
  await open(BUILD, 'tab=build');
  const closed = page.locator('[aria-expanded="false"]');
  while (await closed.count()) await closed.first().press('Enter');
  const rows = jsonRows(`build ${BUILD}`);
  const pairs = (list, totals) => list.map((name, i) => `${name} ${totals[i]}`).sort();
  assert.deepEqual(
    pairs(await names(page), await costs(page, 'total_ms')),
    pairs(pluck(rows, 'name'), pluck(rows, 'total_ms')),
  );
  await assertRestored(page);

  await open(BUILD, 'tab=build');
  await page.locator('.frame', { hasText: 'LTOBitcodeOptimization' }).click();
  assert.deepEqual(
    await names(page),
    pluck(
      rows.filter((row) => row.path.includes('LTOBitcodeOptimization')),
      'name',
    ),
  );
  await page.keyboard.press('Escape');
  assert.equal((await names(page))[0], 'Compiler');
});

pageTest('a phase shows the spread of its runs', async (page, open) => {
  await open(write('spread.log', [10, 12, 10, 13, 10].map((time) => `Inline: ${time} msec\n`).join('')));
  await page.getByRole('link', { name: 'Inline' }).click();
  assert.deepEqual(await page.locator('.bins span').evaluateAll((bins) => bins.map((bin) => bin.title)), [
    '3 runs of 10 ms',
    '0 runs of 11 ms',
    '1 run of 12 ms',
    '1 run of 13 ms',
  ]);
  assert.equal(await page.locator('.tile', { hasText: 'Median' }).locator('b').textContent(), '10 ms');
});

pageTest("Memcheck's records stand under their places, and their stacks unfold", async (page, open) => {
  await open('words/memcheck.xml', 'tab=records');
  const rows = jsonRows('memcheck words/memcheck.xml');
  assert.deepEqual(
    await page.locator('.place h3').allTextContents(),
    rows.map((row) => `${row.function}${row.file}:${row.line}`),
  );
  const leak = rows.find((row) => row.bytes);
  const record = page.locator('details', { hasText: leak.message });
  assert.equal(
    await record.locator('summary b').textContent(),
    `${leak.bytes.toLocaleString('en-US')} B in ${leak.blocks.toLocaleString('en-US')} blocks`,
  );
  assert.equal(await record.locator('.placed').isVisible(), false);
  await record.locator('summary').press('Enter');
  assert.equal(await record.locator('.placed').innerText(), `by ${leak.function} (${leak.file}:${leak.line})`);
  await page.waitForURL(/open=/);
  await assertRestored(page);
  await page.getByRole('searchbox').fill('strdup');
  assert.deepEqual(await page.locator('.said').allTextContents(), [leak.message]);
});

pageTest('inputs with nothing to draw still have their page', async (page, open) => {
  await open(`${write('clean.log', '')} --format memcheck`);
  assert.equal(await page.locator('h1').textContent(), 'Nothing reported');
  await open('kotlin/Shapes.kt');
  assert.deepEqual(await texts(page, 'code'), [String(jsonRows('size kotlin/Shapes.kt')[0].code)]);
});

pageTest('inputs of every kind share one page, and each tab of it has something to show', async (page, open) => {
  await open(`words/callgrind.out words/memcheck.log ${BUILD} compile/trace.json kotlin/tricky.klib`);
  assert.equal(await page.locator('h1').count(), 4);
  const tabs = await page.locator('nav a').allTextContents();
  assert.deepEqual(tabs, [
    'Overview',
    'Functions',
    'Tree',
    'Tasks',
    'Phases',
    'Passes',
    'Headers and templates',
    'Records',
    'Files',
    'Call graph',
    'Flame graph',
  ]);
  for (const tab of tabs) {
    await openTab(page, tab);
    assert.ok(await page.locator('td, details, .frame, .node').count(), tab);
    assert.doesNotMatch(await page.locator('main').innerText(), /\b(NaN|undefined|Infinity)\b|\[object/, tab);
  }
});
