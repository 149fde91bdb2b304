/* What every tab shares: the grid, its panel, the keys and the address. */
import assert from 'node:assert/strict';
import { addressOf, assertInView, goBack, jsonRows, names, openTab, pluck, screenTest, write } from './support.js';

const WORDS = 'words/callgrind.out';

screenTest('a row shows its name and its figure, and its details open in view', async (page, open) => {
  await open(WORDS, 'tab=functions');
  await assertInView(page.locator('td .name').first());
  await assertInView(page.locator('td[data-column="self"]').first());
  await page.locator('td a').nth(15).click();
  await assertInView(page.locator('.panel h2'));
  await assertInView(page.locator('tr.chosen'));
});

screenTest('the order and the matches stay when a row is chosen', async (page, open) => {
  await open(WORDS, 'tab=functions');
  await page.getByRole('button', { name: 'Calls', exact: true }).click();
  await page.getByRole('searchbox').fill('words.cpp');
  const found = await names(page);
  const expected = jsonRows(`flat ${WORDS} --sort calls --columns name,calls,file`).filter((row) =>
    row.file?.endsWith('words.cpp'),
  );
  assert.deepEqual([found[0], found.length], [expected[0].name, expected.length]);
  await page.locator('td a').nth(1).click();
  assert.deepEqual(await names(page.locator('.grid')), found);
  assert.ok(await page.locator('.grid td[data-column="calls"]').first().isVisible());
});

screenTest('a name is found as it is shown', async (page, open) => {
  const name =
    'std::__cxx11::basic_string<char, std::char_traits<char>, std::allocator<char> >::compare(char const*) const';
  const file = write(
    'string.out',
    `events: Ir\nfn=main\n1 5\ncfn=${name}\ncalls=1 1\n1 90\nfn=${name}\n1 90\ntotals: 95\n`,
  );
  await open(file, 'tab=functions');
  await page.getByRole('searchbox').fill('std::string::compare');
  assert.deepEqual(await names(page), [name]);
  await openTab(page, 'Flame graph');
  await page.getByRole('searchbox').fill('std::string::compare');
  assert.match(await page.locator('.frame:not(.unmatched)').textContent(), /^std::string::compare/);
  assert.match(await page.getByRole('status').textContent(), /hold 90 instructions/);
});

screenTest('a recursive function has all its callers under an event that has less room', async (page, open) => {
  const call = (callee) => `cfn=${callee}\ncalls=1 1\n1${' 2'.repeat(9)}\n`;
  const body = (name, ...callees) => `fn=${name}\n1${' 1'.repeat(9)}\n${callees.map(call).join('')}`;
  const leaves = Array.from({ length: 3000 }, (_, i) => `leaf${i}`);
  const bodies = [
    body('main', 'walk', ...leaves),
    body('walk', 'walk', 'visit'),
    body('visit', 'walk'),
    ...leaves.map((leaf) => body(leaf)),
  ];
  await open(
    write('walk.out', `events: A B C D E F G H I\n${bodies.join('')}totals:${' 3003'.repeat(9)}\n`),
    'tab=functions&q=walk',
  );
  await page.locator('td a').click();
  const callers = async () => (await names(page.locator('.callers'), 'caller')).sort();
  assert.deepEqual(await callers(), ['main', 'visit', 'walk']);
  await page.getByLabel('Event').selectOption('I');
  assert.deepEqual(await callers(), ['main', 'visit', 'walk']);
});

screenTest('what is missing has its reason, and the notes of loading are there', async (page, open) => {
  const file = write(
    'bare.out',
    'events: Ir Bc\nfn=main\n0 5 0\ncfn=work\ncalls=1 0\n0 9 0\nfn=work\n0 9 0\ntotals: 14 0\n',
  );
  await open(`${file} ${write('nothing.out', '')}`);
  assert.match(await page.locator('main').innerText(), /Note nothing.out is empty, and is skipped/);
  await page.getByRole('link', { name: 'work' }).click();
  assert.match(await page.locator('.lines').innerText(), /no line information/);
  await openTab(page, 'Flame graph');
  await page.getByLabel('Event').selectOption('Bc');
  assert.equal(await page.locator('nav [aria-current]').textContent(), 'Flame graph');
  assert.match(await page.locator('.message').textContent(), /the total of Bc is 0/);
});

screenTest(
  'the details are a Tab or two from their row, and Esc closes them from the search box',
  async (page, open) => {
    await open(WORDS, 'tab=functions');
    await page.locator('td a').first().focus();
    for (const key of ['ArrowDown', 'Enter']) await page.keyboard.press(key);
    const name = (await names(page))[1];
    assert.equal(await page.locator('.panel:focus h2').textContent(), name);
    await page.locator('tr.chosen a').focus();
    for (const key of ['Tab', 'Tab']) await page.keyboard.press(key);
    assert.equal(await page.locator('.panel:focus-within').count(), 1);
    for (const key of ['/', 'Escape']) await page.keyboard.press(key);
    assert.equal(await page.locator('.panel').count(), 0);
    assert.equal(await page.locator(':focus .name').getAttribute('title'), name);
  },
);

screenTest('a link opens with its row in view, and Back undoes a search but never the theme', async (page, open) => {
  const rows = jsonRows(`flat ${WORDS} --columns id,name`);
  await open(WORDS, `tab=functions&row=${rows.at(-1).id}`);
  await assertInView(page.locator('tr.chosen'));
  await page.keyboard.press('Escape');
  await page.keyboard.press('/');
  await page.keyboard.type('find');
  await page.getByRole('button', { name: 'Use the dark theme' }).click();
  assert.ok((await names(page)).length < 10);
  await goBack(page);
  assert.deepEqual(await names(page), pluck(rows.slice(0, 100), 'name'));
  await goBack(page);
  assert.equal(await page.locator('.panel h2').textContent(), rows.at(-1).name);
  assert.equal(await page.locator('html').getAttribute('data-theme'), 'dark');
  assert.match(await addressOf(page), /theme=dark/);
});
