/* Every sample's page against the commands. */
import assert from 'node:assert/strict';
import { jsonRows, openTab, screenTest } from './support.js';

const SAMPLES = [
  'android/perf.data',
  'compile/gcc.txt',
  'compile/llvm.txt',
  'compile/trace.json',
  'gradle/cached-log.txt.gz',
  'gradle/full-log.txt.gz',
  'gradle/kotlin-report.txt',
  'kotlin/Shapes.kt',
  'kotlin/build.log',
  'kotlin/profile.html',
  'kotlin/tricky.klib',
  'ninja',
  'perf/perf.data',
  'words/asan.log',
  'words/callgrind.out',
  'words/dhat.json',
  'words/gmon.out words/words',
  'words/gprof.txt',
  'words/massif.out',
  'words/memcheck.log',
  'words/memcheck.xml',
];

/** The command that gives each table of the page. */
const COMMANDS = {
  functions: 'flat',
  calls: 'calls',
  lines: 'flat --by line',
  line_calls: 'calls --by line',
  timeline: 'timeline',
  heap: 'heap',
  build: 'build',
  tasks: 'tasks',
  phases: 'phases --sort total_ms,name',
  passes: 'passes',
  details: 'passes --by detail',
  headers: 'passes --by header',
  templates: 'passes --by template',
  records: 'memcheck',
  kinds: 'memcheck --by kind',
  processes: 'memcheck --by process',
  size: 'size',
  files: 'size --by file',
  findings: 'explain',
};

/** Ids follow what was loaded, a phase's times are tallied, and a tiny share keeps a digit that JSON rounds away. */
function comparable(rows, columns) {
  return rows.map((row) =>
    columns.map((name) => (name.endsWith('percent') && Math.abs(row[name]) <= 5e-5 ? 0 : row[name])),
  );
}

async function assertTables(page, inputs) {
  /* global hasTable, tableOf */
  const tables = await page.evaluate(
    (keys) => JSON.stringify(keys.filter(hasTable).map((key) => tableOf(key))),
    Object.keys(COMMANDS),
  );
  assert.notEqual(tables, '[]');
  for (const { key, columns, rows } of JSON.parse(tables)) {
    const compared = columns.map(({ name }) => name).filter((name) => !/(^|_)id$|^parent$|^times_ms$/.test(name));
    const expected = jsonRows(`${COMMANDS[key]} ${inputs} --columns ${compared.join(',')}`);
    assert.deepEqual(comparable(rows, compared), comparable(expected, compared), key);
  }
}

for (const inputs of SAMPLES) {
  screenTest(`the page of ${inputs} has the commands' figures, and each tab fits the screen`, async (page, open) => {
    await open(inputs);
    await assertTables(page, inputs);
    for (const tab of await page.locator('nav a').allTextContents()) {
      await openTab(page, tab);
      const [text, excess] = await page.evaluate(() => [
        document.querySelector('main').innerText,
        document.documentElement.scrollWidth - document.documentElement.clientWidth,
      ]);
      assert.doesNotMatch(text, /^$|\b(NaN|undefined|Infinity)\b|\[object/, tab);
      assert.equal(excess, 0, tab);
    }
  });
}
