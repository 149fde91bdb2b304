/* Flame graphs, the timeline, the heap and the call graph. */
import assert from 'node:assert/strict';
import { statSync } from 'node:fs';
import { isFirefox } from './browsers.js';
import {
  assertInView,
  assertRestored,
  costs,
  jsonRows,
  names,
  openTab,
  pageTest,
  pluck,
  screenTest,
  write,
} from './support.js';

const PERF = 'perf/perf.data';
const NINJA = 'ninja ninja/graph.dot';

const barOf = (page, name) => page.locator(`.frame[title^="${name}"]`).first();
const widthOf = async (locator) => (await locator.boundingBox()).width;

/** Checks the bars against the rows of `tree`, by their depth, name, width and share. */
async function assertBars(page, options) {
  const bars = await page
    .locator('.frame')
    .evaluateAll((frames) =>
      frames
        .slice(1)
        .map(
          ({ style, title }) =>
            `${parseInt(style.top) / 23 - 1} ${title.split('\n')[0]} ${parseFloat(style.width).toFixed(1)} ${title.split(' ').at(-1)}`,
        ),
    );
  const rows = jsonRows(`tree ${PERF}${options}`);
  const total = rows.reduce((sum, row) => sum + (row.depth ? 0 : row.inclusive), 0);
  assert.deepEqual(
    bars.sort(),
    rows
      .map(
        (row) =>
          `${row.depth} ${row.name} ${((100 * row.inclusive) / total).toFixed(1)} ${row.inclusive_percent.toFixed(1)}%`,
      )
      .sort(),
  );
}

screenTest('measured stacks are those of tree: whole, inverted and by thread', async (page, open) => {
  await open(PERF);
  await barOf(page, 'Photo::blur').click();
  assert.equal(await widthOf(barOf(page, 'Photo::blur')), await widthOf(barOf(page, 'all')));
  await page.getByRole('button', { name: 'Show all' }).click();
  await assertBars(page, '');
  await page.getByRole('button', { name: 'Invert' }).click();
  await assertBars(page, ' --invert');
  await page.getByLabel('Thread').selectOption({ index: 3 });
  await assertBars(page, ` --invert --thread ${jsonRows(`flat ${PERF} --by thread`)[2].tid}`);
  await assertRestored(page);
});

screenTest('a comparison of stacks is coloured by change', async (page, open) => {
  const before = write('before.folded', 'main;parse<a<b> > (x) 4000\nmain;draw 4000\nmain;wait 1000\nmain;gone 1000\n');
  const after = write('after.folded', 'main;parse<a<b> > (x) 8000\nmain;draw 1000\nmain;wait 1000\n');
  await open(`${before} --to ${after}`, 'tab=flame');
  const tint = (name) =>
    barOf(page, name).evaluate((bar) => {
      const [red, , blue] = getComputedStyle(bar).backgroundColor.match(/\d+/g).map(Number);
      return Math.abs(red - blue) < 30 ? 'grey' : red > blue ? 'orange' : 'blue';
    });
  assert.deepEqual([await tint('parse'), await tint('draw'), await tint('wait')], ['orange', 'blue', 'grey']);
  assert.match(await barOf(page, 'parse').getAttribute('title'), /^parse<a<b> > \(x\)\n4,000 → 8,000 \w+, \+100.0%$/);
  assert.equal(await barOf(page, 'gone').count(), 0);
  await page.getByRole('button', { name: 'Old widths' }).click();
  assert.equal(Math.round((await widthOf(barOf(page, 'main'))) / (await widthOf(barOf(page, 'gone')))), 10);
});

screenTest(
  'the timeline has the lanes and the critical path of the command, and leads to phases',
  async (page, open) => {
    await open(NINJA);
    await assertInView(page.locator('.lanes'));
    const tasks = jsonRows(`timeline ${NINJA}`);
    const end = Math.max(...tasks.map((task) => task.start_ms + task.duration_ms));
    const lanes = await page.locator('.lanes').boundingBox();
    for (const task of tasks.filter((each) => each.duration_ms > end / 50)) {
      const bar = barOf(page, `${task.task}\\a `);
      const { x, y, width } = await bar.boundingBox();
      assert.ok(Math.abs(x - lanes.x - (lanes.width * task.start_ms) / end) < 1, task.task);
      assert.ok(Math.abs(width - (lanes.width * task.duration_ms) / end) < 1, task.task);
      assert.equal(Math.round((y - lanes.y) / 23) + 1, task.lane);
      assert.equal(await bar.evaluate((element) => Number(element.classList.contains('critical'))), task.critical);
    }
    const TASK = 'CMakeFiles/store.dir/src/util.c.o';
    await barOf(page, TASK).click();
    await assertInView(page.locator('.panel h2'));
    assert.deepEqual((await names(page.locator('.panel'))).slice(0, 4), [
      TASK,
      '[other]',
      'ExecuteCompiler',
      'Frontend',
    ]);
    await page.keyboard.press('Escape');
    assert.deepEqual(await costs(page, 'slack_ms'), pluck(tasks, 'slack_ms'));
    const before = await widthOf(barOf(page, TASK));
    await page.getByRole('button', { name: 'Zoom in' }).click();
    assert.equal(((await widthOf(barOf(page, TASK))) / before).toFixed(1), '1.4');
  },
);

screenTest('the heap over time marks its peak, and leads to what held it', async (page, open) => {
  await open('words/massif.out');
  const snapshots = jsonRows('heap words/massif.out');
  const peak = `${snapshots.find((row) => row.peak).heap.toLocaleString('en-US')} B`;
  await assertInView(page.locator('.chart'));
  assert.ok((await page.locator('.chart circle').textContent()).startsWith(`Peak: ${peak} after`));
  assert.equal((await page.locator('.chart path:not(.area)').getAttribute('d')).split('L').length, snapshots.length);
  await page.locator('.chart').click({ position: { x: 2, y: 50 } });
  assert.match(await page.locator('.pointed').textContent(), /^0 B after 0/);
  await page.getByRole('link', { name: "The peak's stacks" }).click();
  assert.equal(await barOf(page, 'all').getAttribute('title'), `all\n${peak}, 100.0%`);
  assert.deepEqual(await costs(page, 'heap'), pluck(snapshots.slice(0, 10), 'heap'));
});

screenTest('a large call graph opens on its hottest function, at a size that can be read', async (page, open) => {
  const leaves = Array.from({ length: 70 }, (_, i) => [`a_function_with_a_long_name_${i}`, i === 60 ? 3000 : 100]);
  const calls = leaves.map(([name, cost]) => `cfn=${name}\ncalls=1 1\n1 ${cost}\n`).join('');
  const bodies = leaves.map(([name, cost]) => `fn=${name}\n1 ${cost}\n`).join('');
  await open(write('wide.out', `events: Ir\nfn=main\n1 1\n${calls}${bodies}totals: 9901\n`), 'tab=graph');
  const hottest = page.locator('.node', { hasText: 'name_60' });
  await assertInView(hottest);
  assert.ok((await widthOf(hottest)) > 100);
});

// Two fingers are sent through Chromium's own protocol.
for (const [inputs, tab, picture, part] of isFirefox
  ? []
  : [
      ['words/callgrind.out', 'graph', '.drawing', '.node'],
      [NINJA, 'timeline', '.lanes', '.frame[title^="CMakeFiles/store.dir/src/util.c.o"]'],
    ]) {
  pageTest(
    `two fingers zoom the ${tab}`,
    async (page, open) => {
      await open(inputs, `tab=${tab}`);
      const before = await widthOf(page.locator(part).first());
      const { x, y, width } = await page.locator(picture).boundingBox();
      const session = await page.context().newCDPSession(page);
      const touch = (type, ...offsets) =>
        session.send('Input.dispatchTouchEvent', {
          type,
          touchPoints: offsets.map((offset, id) => ({ id, x: x + width / 2 + offset, y: y + 30 })),
        });
      await touch('touchStart', -60, 60);
      for (const apart of [70, 80, 90]) await touch('touchMove', -apart, apart);
      await touch('touchEnd');
      await session.detach();
      assert.equal(((await widthOf(page.locator(part).first())) / before).toFixed(1), '1.5');
    },
    390,
  );
}

pageTest('the page of 20,000 steps is under 5 MB, and joins the bars that are too short to see', async (page, open) => {
  const steps = Array.from({ length: 20000 }, (_, i) => {
    const start = Math.floor(i / 16) * 900;
    return `${start}\t${start + 500 + (i % 400)}\t${i + 1}\tthird_party/module${i % 97}/CMakeFiles/library.dir/source/file_${i}.cpp.o\t${i.toString(16)}\n`;
  });
  steps.sort((a, b) => a.split('\t')[1] - b.split('\t')[1]);
  assert.ok(statSync(await open(write('large.ninja_log', `# ninja log v5\n${steps.join('')}`))).size < 5e6);
  await openTab(page, 'Timeline');
  const bars = await page.locator('.frame').count();
  assert.ok(bars >= 16 && bars < 2000, String(bars));
});
