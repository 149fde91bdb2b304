/* A build: its tree, and its tasks, phases and passes. */

/** @param {Row} row */
function phaseLink(row) {
  const phase = row.kind === 'phase' && tableOf('phases').rows.find((each) => each.name === row.name);
  return phase ? link({ tab: 'phases', row: phase.at }, 'Spread', { class: 'side-link' }) : null;
}

/**
 * The rows that are unfolded. The hottest path starts open, and the address lists the branches that were toggled.
 * @param {Branch} top
 */
function unfoldedRows(top) {
  const flipped = listed('open');
  /** @type {Row[]} */
  const rows = [];
  /** @type {(branch: Branch, level: number, hot: boolean) => void} */
  const add = (branch, level, hot) => {
    const open = branch.children.length ? hot !== flipped.has(branch.row.at) : null;
    rows.push({ ...branch.row, level, open });
    const hottest = branch.children.find((child) => child.row.kind !== 'other');
    if (open) branch.children.forEach((child) => add(child, level + 1, hot && child === hottest));
  };
  (top.parent ? [top] : top.children).forEach((branch, i) => add(branch, 0, i === 0));
  return rows;
}

/** @param {Row} row */
function treeCell(row) {
  const toggle = () => go(toggled('open', row.at));
  const indent = `margin-left:${row.level * 1.25}em`;
  return [
    row.open === null
      ? html('span', { class: 'branch', style: indent }, nameSpan(row.name))
      : html(
          'button',
          {
            class: 'branch',
            style: indent,
            'aria-expanded': String(row.open),
            'data-focus': `branch ${row.at}`,
            click: toggle,
          },
          nameSpan(row.name),
        ),
    row.count > 1 && phaseLink(row),
  ];
}

/** @param {Column} name */
function buildColumns(name) {
  return [
    costColumn('total_ms', 'Total', 'ms'),
    shareColumn('percent', 'Share'),
    minor(costColumn('self_ms', 'Self', 'ms')),
    minor(countColumn('count', 'Runs')),
    name,
    minor(column('kind', 'Kind', 'text', (row) => colourKey(row.kind))),
  ];
}

/** @type {Look} */
const BUILD_LOOK = {
  unit: 'ms',
  colourOf: (row) => row.kind,
  figuresOf: ({ row, total }) => `${amountText(total, 'ms')}, ${percentText(row.percent ?? 0)}`,
  linkOf: phaseLink,
};

function buildTab() {
  const table = tableOf('build');
  const { zoomed } = growTree(table, 'total_ms');
  const [rows, more] = paged(unfoldedRows(zoomed));
  return [
    card(
      null,
      icicle(zoomed, BUILD_LOOK),
      aside([...groupRows(table.rows, (row) => row.kind).keys()].map((kind) => colourKey(kind))),
    ),
    card(
      null,
      plainGrid(buildColumns(column('name', 'Name', 'main', treeCell)), rows),
      more,
      leftOut(table, 'rows'),
      notesOf(table).map((note) => aside(note)),
    ),
  ];
}

/**
 * How many runs took how long, in at most forty bins of whole milliseconds.
 * @param {Row} phase Its `times_ms` has pairs of a time and a number of runs, such as "3:2 0:1".
 */
function histogram(phase) {
  const width = Math.ceil((phase.max_ms - phase.min_ms + 1) / 40);
  const bins = Array.from({ length: Math.floor((phase.max_ms - phase.min_ms) / width) + 1 }, (_, i) => ({
    from: phase.min_ms + i * width,
    runs: 0,
  }));
  for (const pair of phase.times_ms.split(' ')) {
    const [time, runs] = pair.split(':').map(Number);
    const bin = bins[Math.floor((time - phase.min_ms) / width)];
    if (bin) bin.runs += runs;
  }
  const most = largest(bins, 'runs');
  return html(
    'figure',
    { class: 'histogram' },
    html(
      'div',
      { class: 'bins' },
      bins.map(({ from, runs }) => {
        const label = `${counted(runs, 'run')} of ${countText(from)}${width > 1 ? `–${countText(from + width - 1)}` : ''} ms`;
        return html(
          'span',
          { title: label, role: 'img', 'aria-label': label },
          runs > 0 && html('i', { style: `height:${(100 * runs) / most}%` }),
        );
      }),
    ),
    html(
      'figcaption',
      {},
      html('span', {}, `${countText(phase.min_ms)} ms`),
      html('span', {}, `the tallest bar is ${counted(most, 'run')}`),
      html('span', {}, `${countText(phase.max_ms)} ms`),
    ),
  );
}

/** @param {Row} phase */
function phasePanel(phase) {
  return [
    tiles(
      timeTile('Total', phase.total_ms),
      tile('Runs', countText(phase.count)),
      timeTile('Mean', phase.avg_ms),
      timeTile('Deviation', phase.stddev_ms),
    ),
    html('h3', {}, 'Spread of its runs'),
    phase.times_ms && histogram(phase),
    tiles(
      timeTile('Least', phase.min_ms),
      timeTile('Median', phase.median_ms),
      timeTile('95th percentile', phase.p95_ms),
      timeTile('Most', phase.max_ms),
    ),
  ];
}

function phaseColumns() {
  const nested = tableOf('phases').rows.some((row) => row.self_ms !== row.total_ms);
  return [
    costColumn('total_ms', 'Total', 'ms'),
    shareColumn('percent', 'Share'),
    nested && costColumn('self_ms', 'Self', 'ms'),
    countColumn('count', 'Runs'),
    minor(costColumn('median_ms', 'Median', 'ms')),
    minor(costColumn('max_ms', 'Most', 'ms')),
    column('name', 'Phase', 'main', (row) => [
      rowLink('phases', row.at, row.name),
      row.root > 0 && tag('whole compilation'),
    ]),
  ];
}

function phasesTab() {
  const table = tableOf('phases');
  const chosen = chosenRow(table.rows);
  const list = grid(table, {
    noun: 'phases',
    columns: phaseColumns(),
    sorted: 'total_ms',
    chosen,
  });
  return [withPanel(list, chosen?.name, () => (chosen ? phasePanel(chosen) : []))];
}

function passColumns() {
  return [
    costColumn('wall_s', 'Wall', 'seconds'),
    shareColumn('percent', 'Share'),
    costColumn('user_s', 'User', 'seconds'),
    costColumn('system_s', 'System', 'seconds'),
    countColumn('count', 'Runs'),
    column('name', 'Pass', 'main', (row) => [
      nameSpan(row.name),
      row.wrapper > 0 && tag('wrapper', '', 'It contains other rows, so it is in no total'),
    ]),
    column('max_instance', 'Costliest', 'figure', (row) => `#${row.max_instance}`),
  ];
}

function passReports() {
  return [...groupRows(tableOf('passes').rows, (row) => row.report)];
}

function passesTab() {
  const table = tableOf('passes');
  const reports = passReports();
  const [title, rows] = reports[Number(address.report)] ?? reports[0];
  const choice =
    reports.length === 1
      ? html('b', {}, title)
      : menu(
          'Report',
          reports.map(([each], i) => [i, each]),
          reports.findIndex(([each]) => each === title),
          (report) => ({ report, rows: null }),
        );
  return [grid(table, { noun: 'passes', columns: passColumns(), rows, sorted: 'wall_s', tools: [choice] })];
}

function taskColumns() {
  return [
    costColumn('duration_ms', 'Time', 'ms'),
    shareColumn('percent', 'Share'),
    nameColumn('task', 'Task'),
    column('outcome', 'Outcome', 'text'),
  ];
}

function tasksTab() {
  return [grid(tableOf('tasks'), { noun: 'tasks', columns: taskColumns(), sorted: 'duration_ms' })];
}

function buildSummary() {
  const kinds = ['tasks', 'phases', 'passes'].filter(hasTable);
  const tree = tableOf('build');
  const passes = tableOf('passes').rows;
  /** @type {(key: string, columns: (Column | false)[], rows: Row[]) => Child} */
  const costliest = (key, columns, rows) =>
    hasTable(key) &&
    card(
      `Costliest ${key}`,
      plainGrid(columns, rows.slice(0, kinds.length > 1 ? SUMMARY_ROWS / 2 : SUMMARY_ROWS)),
      kinds.length === 1
        ? null
        : [
            aside(
              `Shares are of the ${amountText(tableOf(key).whole ?? 0, tableOf(key).unit)} in `,
              key === 'passes' ? `“${passes[0].report}”.` : `all ${key}.`,
            ),
            ...tableOf(key).notes.map((note) => message(note)),
          ],
      moreLink(key, `All ${key}`),
    );
  return [
    ...(hasTable('timeline')
      ? timelineSummary()
      : [
          headline(kinds.length > 1 && hasTable('build') ? tree : tableOf(kinds[0])),
          tree.rows.length > 0 &&
            card(
              'Where the time goes',
              smallIcicle(growTree(tree, 'total_ms').root, BUILD_LOOK, 'build'),
              moreLink('build', 'The whole tree'),
            ),
        ]),
    costliest('tasks', taskColumns(), tableOf('tasks').rows),
    costliest(
      'phases',
      phaseColumns(),
      tableOf('phases').rows.filter((row) => !row.root || row.self_ms === row.total_ms),
    ),
    costliest(
      'passes',
      passColumns(),
      passes.filter((row) => row.report === passes[0].report && !row.wrapper),
    ),
    tracesSummary(),
  ];
}
