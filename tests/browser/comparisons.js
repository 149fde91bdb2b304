import assert from 'node:assert/strict';
import {
  assertRestored,
  costs,
  jsonRows,
  names,
  openTab,
  pageTest,
  pluck,
  profkit,
  screenTest,
  texts,
  write,
} from './support.js';

const phaseLog = (name, link, lower, parse) =>
  write(name, `Linker: ${link} msec\nLowering: ${lower} msec\nFrontend: ${parse} msec\n`);
const OLD = [
  [1000, 800, 300],
  [1010, 790, 380],
  [990, 805, 250],
  [1005, 795, 340],
].map((times, i) => phaseLog(`old${i}.log`, ...times));
const NEW = [
  [1500, 600, 360],
  [1510, 610, 270],
  [1490, 595, 390],
  [1495, 605, 310],
].map((times, i) => phaseLog(`new${i}.log`, ...times));

pageTest('a comparison has the figures of diff, for self and inclusive cost', async (page, open) => {
  const sides = 'words/callgrind.out --to words/callgrind-fixed.out';
  await open(sides);
  const [, percent] = /-([\d.]+%) +\[total\]/.exec(profkit(`diff ${sides}`));
  assert.equal(await page.locator('h1').textContent(), `−${percent} ▼ shrank`);
  assert.match(await page.locator('.tiles').textContent(), /not tested for noise/);
  for (const [tab, option] of [
    ['Self changes', ''],
    ['Inclusive changes', ' --inclusive'],
  ]) {
    await openTab(page, tab);
    const rows = jsonRows(`diff ${sides}${option}`)
      .slice(1)
      .filter((row) => row.status !== 'same');
    assert.deepEqual(await names(page), pluck(rows, 'name'));
    for (const column of ['old', 'new', 'change']) assert.deepEqual(await costs(page, column), pluck(rows, column));
  }
});

screenTest('noise is marked as noise, and is not among what grew', async (page, open) => {
  await open([...OLD, '--to', ...NEW].join(' '));
  assert.deepEqual(await names(page.locator('.card', { hasText: 'Grew most' })), ['Linker']);
  assert.deepEqual(await names(page.locator('.card', { hasText: 'Shrank most' })), ['Lowering']);
  assert.match(await page.locator('.tiles').innerText(), /Old: old0.log[^]*New: new0.log/);
  await openTab(page, 'Changes');
  await page.getByRole('searchbox').fill('shrank');
  assert.deepEqual(await names(page), ['Lowering']);
  await page.getByRole('searchbox').fill('');
  assert.deepEqual(await texts(page, 'verdict'), ['▲ grew', '▼ shrank', '≈ noise']);
  await page.getByRole('button', { name: 'noise 1' }).click();
  assert.deepEqual(await names(page), ['Frontend']);
  await assertRestored(page);
});

pageTest('a store shows one run, and the trend across them all', async (page, open) => {
  for (const log of [OLD[0], OLD[1], NEW[0]]) profkit(`import ${log} --db runs.db --label ${log}`);
  await open('runs.db');
  assert.deepEqual(await costs(page, 'total_ms'), [1500, 600, 360]);
  await openTab(page, 'Trend');
  assert.deepEqual(
    await costs(page.locator('table').last(), 'value'),
    pluck(jsonRows('history --db runs.db'), 'value').reverse(),
  );
  assert.deepEqual(await page.locator('figure', { hasText: 'Linker' }).locator('circle').allTextContents(), [
    '@1 old0.log: 1.00 s',
    '@2 old1.log: 1.01 s',
    '@3 new0.log: 1.50 s',
  ]);
  await open('@old1.log --db runs.db');
  assert.deepEqual(await costs(page, 'total_ms'), [1010, 790, 380]);
  await openTab(page, 'Trend');
  assert.deepEqual(await texts(page.locator('tr.chosen'), 'run'), ['@2']);
});

for (const input of [
  'words/callgrind.out',
  'words/memcheck.xml',
  'kotlin/build.log',
  'kotlin/profile.html',
  'compile/gcc.txt',
  'kotlin/Shapes.kt',
]) {
  pageTest(`the trend follows the rows of ${input}, and it compares with itself`, async (page, open) => {
    const store = `${input}.db`;
    profkit(`import ${input} --db ${store}`);
    await open(store, 'tab=trend');
    assert.ok(await page.locator('.multiples circle').count());
    await open(`${input} --to @1 --db ${store}`);
    assert.equal(await page.locator('h1').textContent(), 'No change');
    assert.match(await page.locator('main').innerText(), /The two sides are identical/);
  });
}

screenTest('a real change comes before a larger one that is noise', async (page, open) => {
  const side = (name, links, lower) => links.map((link, i) => phaseLog(`${name}${i}.log`, link, lower + i, 5));
  await open(
    [...side('a', [1000, 3000, 1200, 2800], 100), '--to', ...side('b', [900, 3300, 2500, 2700], 150)].join(' '),
  );
  assert.equal(await page.locator('h1').textContent(), '1 real change; the total is within noise');
  await openTab(page, 'Changes');
  assert.deepEqual(await names(page), ['Lowering', 'Linker']);
});

screenTest(
  'the trend has a row that fell, tells namesakes apart, is searched, and follows the event',
  async (page, open) => {
    const store = `fall${page.viewportSize().width}.db`;
    const steady = Array.from({ length: 20 }, (_, i) => `fn=steady${i}\n1 500 1\n`).join('');
    for (const [cost, reads] of [
      [10000, 7],
      [100, 30],
    ]) {
      const text = `events: Ir Dr\nfl=a.c\n${steady}fn=fell\n1 ${cost} ${reads}\nfn=init\n1 5 0\nfl=b.c\nfn=init\n1 7 0\n`;
      profkit(`import ${write('fall.out', `${text}totals: ${10012 + cost} ${20 + reads}\n`)} --db ${store}`);
    }
    await open(store, 'tab=trend');
    assert.equal(await page.locator('figcaption').first().textContent(), 'fell');
    assert.deepEqual([(await costs(page, 'change'))[0], (await texts(page, 'percent'))[0]], [-9900, '−99.0%']);
    await page.getByRole('searchbox').fill('init');
    assert.deepEqual(await page.locator('figcaption').allTextContents(), ['init / b.c', 'init / a.c']);
    assert.deepEqual(await costs(page, 'before'), [7, 5]);
    await page.getByRole('searchbox').fill('fell');
    await page.getByLabel('Event').selectOption('Dr');
    assert.deepEqual(await costs(page, 'value'), [30, 50, 27]);
  },
);

pageTest('each side is named, also under a heading that says that they are unlike', async (page, open) => {
  await open('words/massif.out --to words/massif-larger.out');
  assert.deepEqual(await page.locator('.headline .tile > span').allTextContents(), [
    'Old: words/massif.out',
    'New: words/massif-larger.out',
    'Change',
  ]);
});
