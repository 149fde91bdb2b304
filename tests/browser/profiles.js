import assert from 'node:assert/strict';
import { isFirefox } from './browsers.js';
import {
  assertRestored,
  costs,
  goBack,
  jsonRows,
  names,
  openTab,
  pageTest,
  pluck,
  profkit,
  texts,
  write,
} from './support.js';

const WORDS = 'words/callgrind.out';
const FIND = 'Index::find(char const*) const';

pageTest('a profile opens on its total and its costliest functions', async (page, open) => {
  await open(WORDS);
  const heading = profkit(`flat ${WORDS}`).split('\n')[0];
  assert.equal(await page.locator('.lead').textContent(), heading);
  assert.ok(heading.includes(`, ${await page.locator('h1').textContent()} (Ir)`));
  assert.deepEqual(await names(page), pluck(jsonRows(`flat ${WORDS} --top 10`), 'name'));
  assert.deepEqual(await names(page, 'input'), [WORDS]);
});

for (const inputs of [WORDS, 'words/gmon.out words/words', 'words/gprof.txt', `${WORDS} --hide Index::find`]) {
  pageTest(
    `the functions of ${inputs} have the figures of --json, written as the text has them`,
    async (page, open) => {
      await open(inputs, 'tab=functions');
      const rows = jsonRows(`flat ${inputs}`);
      assert.deepEqual(await names(page), pluck(rows, 'name'));
      for (const column of ['self', 'inclusive']) assert.deepEqual(await costs(page, column), pluck(rows, column));
      for (const column of ['self', 'self_percent', 'calls']) {
        const lines = profkit(`flat ${inputs} --columns ${column}`)
          .split('\n')
          .map((line) => line.trim());
        const shown = (await texts(page, column)).filter(Boolean);
        assert.deepEqual(
          shown,
          lines.slice(1).filter((line) => /^[<\d]/.test(line)),
        );
      }
      assert.deepEqual(
        (await texts(page, 'inclusive')).map((text) => Number(text.startsWith('~'))),
        pluck(rows, 'estimated'),
      );
    },
  );
}

pageTest('sorting and searching pick the rows that the command line does', async (page, open) => {
  await open(WORDS, 'tab=functions');
  await page.getByRole('button', { name: /^Inclusive$/ }).click();
  assert.deepEqual(await costs(page, 'inclusive'), pluck(jsonRows(`flat ${WORDS} --sort inclusive`), 'inclusive'));
  await page.keyboard.press('Enter');
  await page.keyboard.press('/');
  await page.keyboard.type('index::');
  const found = jsonRows(`flat ${WORDS} --sort inclusive:asc --match Index::`);
  assert.deepEqual(await names(page), pluck(found, 'name'));
  assert.match(await page.getByRole('status').textContent(), new RegExp(`^${found.length} of `));
  await assertRestored(page);
});

pageTest('a function shows its callers, callees and hot lines, and leads on to them', async (page, open) => {
  await open(`${WORDS} --source-dir words`);
  await page.getByRole('link', { name: FIND }).click();
  const arcs = jsonRows(`calls ${WORDS}`);
  const callers = arcs.filter((arc) => arc.callee === FIND);
  assert.deepEqual(await names(page.locator('.callers'), 'caller'), pluck(callers, 'caller'));
  assert.deepEqual(await costs(page.locator('.callers'), 'inclusive'), pluck(callers, 'inclusive'));
  const lines = jsonRows(`annotate ${WORDS} --source-dir words`).filter((line) => line.name === FIND);
  assert.deepEqual((await costs(page.locator('.lines'), 'self')).filter(Boolean), pluck(lines, 'self'));
  const source = await texts(page.locator('.lines'), 'text');
  for (const line of lines) assert.ok(source.includes(line.text), line.text);
  await assertRestored(page);

  await page.locator('.callers a').first().click();
  assert.deepEqual(
    await names(page.locator('.callees'), 'callee'),
    pluck(
      arcs.filter((arc) => arc.caller === callers[0].caller),
      'callee',
    ),
  );
  await goBack(page);
  assert.equal(await page.locator('.panel h2').textContent(), FIND);
});

pageTest('the keyboard alone opens a function and comes back to its row', async (page, open) => {
  const focused = () => page.locator(':focus').textContent();
  const tabTo = async (text) => {
    for (let presses = 0; presses < 30; presses++) {
      await page.keyboard.press('Tab');
      if ((await focused()) === text) return page.keyboard.press('Enter');
    }
    assert.fail(`Tab does not reach ${text}`);
  };
  await open(WORDS);
  await tabTo('Functions');
  await tabTo(FIND);
  await tabTo('Index::add(char const*)');
  assert.equal(await page.locator('.panel h2').textContent(), 'Index::add(char const*)');
  await page.keyboard.press('Escape');
  assert.equal(await page.locator('.panel').count(), 0);
  assert.equal(await focused(), 'Index::add(char const*)');
});

pageTest('the call graph pans, zooms and leads to its functions', async (page, open) => {
  await open(WORDS, 'tab=graph');
  const node = page.locator('.node', { hasText: 'Index::find' });
  const start = await node.boundingBox();
  await page.mouse.move(start.x + 10, start.y + 10);
  await page.mouse.down();
  await page.mouse.move(start.x + 110, start.y - 40, { steps: 4 });
  await page.mouse.up();
  const dragged = await node.boundingBox();
  assert.deepEqual([dragged.x - start.x, dragged.y - start.y].map(Math.round), [100, -50]);
  await page.locator('.drawing').press('+');
  assert.equal(((await node.boundingBox()).width / start.width).toFixed(1), '1.4');
  await page.waitForFunction(() => /camera=.*_1\.400/.test(location.hash));
  await page.reload();
  assert.equal(((await node.boundingBox()).width / start.width).toFixed(1), '1.4');
  await page.getByRole('button', { name: 'Fit' }).click();
  await node.click();
  assert.equal(await page.locator('.panel h2').textContent(), FIND);
});

pageTest('the flame graph says that it is inferred, has the widths of the export, and zooms', async (page, open) => {
  await open(WORDS, 'tab=flame');
  assert.match(await page.locator('.message').textContent(), /stacks are inferred/);
  const folded = profkit(`export --to folded ${WORDS}`).trim().split('\n');
  const sum = (lines) => lines.reduce((total, line) => total + Number(line.split(' ').at(-1)), 0);
  const width = async (name) => (await page.getByRole('button', { name, exact: true }).boundingBox()).width;
  const share = (await width('load(Index&, int)')) / (await width('all'));
  assert.ok(Math.abs(share - sum(folded.filter((line) => line.includes(';load('))) / sum(folded)) < 0.001);
  await page.getByRole('button', { name: 'load(Index&, int)' }).click();
  assert.equal(await width('load(Index&, int)'), await width('all'));
  assert.equal(await page.getByRole('button', { name: 'query(' }).count(), 0);
  for (const key of ['ArrowDown', 'Enter']) await page.keyboard.press(key);
  assert.match(await page.locator('.pointed').textContent(), /Index::add/);
  await assertRestored(page);
});

pageTest('the switch between events changes every figure', async (page, open) => {
  const file = write(
    'events.out',
    'events: Bc Ir Dr\nfl=a.c\nfn=main\n1 0 70 1\ncfn=load\ncalls=2 5\n2 0 30 9\n' +
      'fn=load\n5 0 30 9\n\ntotals: 0 100 10\n',
  );
  await open(file, 'tab=functions');
  assert.equal(await page.getByLabel('Event').inputValue(), 'Ir');
  assert.deepEqual(
    [await names(page), await costs(page, 'self')],
    [
      ['main', 'load'],
      [70, 30],
    ],
  );
  await page.getByLabel('Event').selectOption('Dr');
  assert.deepEqual(
    [await names(page), await costs(page, 'self')],
    [
      ['load', 'main'],
      [9, 1],
    ],
  );
  await page.getByRole('link', { name: 'load' }).click();
  assert.deepEqual(await costs(page.locator('.callers'), 'inclusive'), [9]);
  await assertRestored(page);
  await openTab(page, 'Call graph');
  assert.deepEqual(await page.locator('.node text').allTextContents(), [
    'main',
    '100.0%, self 10.0%',
    'load',
    '90.0%, self 90.0%',
  ]);
  await page.getByLabel('Event').selectOption('Bc');
  assert.match(await page.locator('.message').textContent(), /Bc/);
  await open(`${file} --metric Dr`);
  assert.deepEqual(await costs(page, 'self'), [9, 1]);
});

// Firefox cannot be told that the system is dark.
if (!isFirefox)
  pageTest('the theme follows the system until it is chosen', async (page, open) => {
    const isDark = () => page.evaluate(() => parseInt(getComputedStyle(document.body).backgroundColor.slice(4)) < 64);
    await page.emulateMedia({ colorScheme: 'dark' });
    await open(WORDS);
    assert.equal(await isDark(), true);
    await page.getByRole('button', { name: 'Use the light theme' }).click();
    await page.reload();
    assert.equal(await isDark(), false);
    await page.emulateMedia({ colorScheme: null });
  });
