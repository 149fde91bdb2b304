/* Builds, and the other inputs that are no profile. */
import assert from 'node:assert/strict';
import {
  assertInView,
  assertRestored,
  costs,
  goBack,
  screenTest,
  jsonRows,
  names,
  openTab,
  pageTest,
  pluck,
  texts,
  write,
} from './support.js';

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

screenTest(
  'traces have headers, templates and functions apart, and a long path keeps its file name',
  async (page, open) => {
    const TRACE = 'compile/trace.json';
    await open(TRACE);
    const cardOf = (key) => page.locator('.card', { hasText: `Costliest ${key} to compile` });
    const headers = jsonRows(`passes ${TRACE} --by header --top 100`);
    assert.deepEqual(await names(cardOf('headers'), 'header'), pluck(headers.slice(0, 5), 'header'));
    assert.deepEqual(
      await names(cardOf('templates')),
      pluck(jsonRows(`passes ${TRACE} --by template --top 5`), 'name'),
    );
    const compiled = jsonRows(`passes ${TRACE} --by detail`).filter((row) => /^(Opt|CodeGen )Function$/.test(row.name));
    assert.deepEqual(await names(cardOf('functions'), 'detail'), pluck(compiled.slice(0, 5), 'detail'));
    const file = cardOf('headers').locator('.path span:last-child').first();
    await file.scrollIntoViewIfNeeded();
    await assertInView(file);
    assert.equal(await file.evaluate((span) => span.scrollWidth <= span.clientWidth), true);
    await page.getByRole('link', { name: 'All headers' }).click();
    assert.deepEqual(await costs(page, 'wall_s'), pluck(headers, 'wall_s'));
  },
);

for (const log of ['words/memcheck.xml', 'words/asan.log']) {
  screenTest(`the records of ${log} stand at their places, and lead to their stacks`, async (page, open) => {
    await open(log, 'tab=records');
    const rows = jsonRows(`memcheck ${log}`);
    assert.deepEqual(
      await texts(page, 'place'),
      rows.map((row) => `${row.file}:${row.line}`),
    );
    assert.deepEqual(await costs(page, 'bytes'), pluck(rows, 'bytes'));
    await page.getByRole('searchbox').fill('strdup');
    const leak = rows.find((row) => row.function.startsWith('Index::add'));
    assert.deepEqual(await names(page), [leak.function]);
    await page.locator('td a').click();
    await assertInView(page.locator('.panel summary'));
    assert.equal(await page.locator('.placed').innerText(), `by ${leak.function} (${leak.file}:${leak.line})`);
    await assertRestored(page);
  });
}

/** 120 errors, a leak of 900 bytes, and a line that leaks 10 bytes through each of 150 callers. */
function manyLeaks() {
  const frames = (...places) => places.map((place, i) => `   ${i ? 'by' : 'at'} 0x${1000 + i}: ${place}`);
  const leak = (bytes, n, ...places) => [
    `${bytes} bytes in 1 blocks are definitely lost in loss record ${n} of 151`,
    ...frames('malloc (vg_replace_malloc.c:381)', ...places),
    '',
  ];
  const lines = [
    ...['Memcheck, a memory error detector', 'Command: ./app', ''],
    ...Array.from({ length: 120 }, (_, i) => ['Invalid read of size 4', ...frames(`reader${i} (read.c:${i + 1})`), '']),
    ...Array.from({ length: 150 }, (_, i) => leak(10, i + 1, 'copy (copy.c:7)', `caller${i} (app.c:${i + 1})`)),
    leak(900, 151, 'once (once.c:3)'),
    'ERROR SUMMARY: 271 errors from 271 contexts (suppressed: 0 from 0)',
  ];
  return write(
    'many.log',
    lines
      .flat()
      .map((line) => `==7== ${line}\n`)
      .join(''),
  );
}

screenTest(
  'leaks are added up by line, and a link opens one that lies past the first hundred rows',
  async (page, open) => {
    await open(manyLeaks());
    const leaks = page.locator('.card', { hasText: 'Largest leaks' });
    assert.deepEqual(
      [await names(leaks), await costs(leaks, 'bytes')],
      [
        ['copy', 'once'],
        [1500, 900],
      ],
    );
    await leaks.getByRole('link', { name: 'copy' }).click();
    await assertInView(page.locator('tr.chosen'));
    await assertInView(page.locator('.panel h2'));
    assert.match(await page.locator('.panel').innerText(), /1,500 B in 150 blocks · 150 stacks/);
    await page.keyboard.press('Escape');
    await page.getByRole('button', { name: 'Bytes' }).click();
    assert.deepEqual((await names(page)).slice(0, 2), ['copy', 'once']);
  },
);

screenTest('a finding on the overview leads to its evidence', async (page, open) => {
  await open(BUILD);
  const findings = jsonRows(`explain ${BUILD}`);
  assert.deepEqual(await page.locator('.finding b').allTextContents(), pluck(findings, 'evidence'));
  for (const [i, { subject }] of findings.entries()) {
    await page.locator('.finding a').nth(i).click();
    assert.equal(await page.locator('td .name').first().textContent(), subject);
    await goBack(page);
  }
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
