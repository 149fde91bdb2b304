/* The first screen: what was read, its total, the costliest things, and every warning and caveat. */

const SUMMARY_ROWS = 10;

/**
 * A table's total, over the heading that the command line gives it.
 * @param {Table} table
 * @param {Child | Child[]} total
 * @param {Child} [figures]
 */
function headline(table, total = table.whole === null ? '' : amountText(table.whole, table.unit), figures) {
  return html(
    'section',
    { class: 'headline' },
    html('h1', { title: table.whole !== null && exactText(table.whole, table.unit) }, total),
    html('p', { class: 'lead' }, table.heading),
    figures,
    table.footer && aside(table.footer),
    [...new Set(table.notes)].map((note) => message(note)),
  );
}

/**
 * @param {string} tab
 * @param {string} label
 */
function moreLink(tab, label) {
  return html('p', { class: 'more' }, link({ tab }, `${label} →`));
}

/** An input has a row for each of its metrics. Of a profile's events, only the present one is listed. */
function inputsCard() {
  const table = tableOf('inputs');
  const event = presentEvent();
  const [rows, more] = paged(
    table.rows.filter(
      (row) =>
        row.metric === event ||
        !report.events.includes(row.metric) ||
        !table.rows.some((other) => other.input === row.input && other.metric === event),
    ),
    'inputs',
    SUMMARY_ROWS,
  );
  return card(
    'What was read',
    plainGrid(
      [
        column('input', 'Input', 'main', (row) => [
          nameSpan(row.input),
          row.complete === 'no' && tag('incomplete', 'error'),
        ]),
        column('format', 'Format', 'text'),
        column('producer', 'Written by', 'text'),
        column('metric', 'Measure', 'text'),
        costColumn('total', 'Total'),
      ],
      rows,
    ),
    more,
    leftOut(table, 'rows'),
    [...new Set(table.notes)].map((note) => message(note)),
  );
}

/** Each summary starts with its headline and its picture. The findings follow those of the first. */
function overviewTab() {
  const [warnings, more] = paged([...new Set(report.warnings)], 'warnings', 5);
  const builds = ['tasks', 'phases', 'passes'];
  /** @type {Child[]} */
  const summaries = [
    report.tables[0].key !== 'inputs' && changesSummary(),
    hasTable('heap') && heapSummary(),
    hasTable('functions') && functionsSummary(),
    builds.some(hasTable) && buildSummary(),
    hasTable('records') && defectsSummary(),
    hasTable('size') && sizeSummary(),
  ]
    .flat()
    .filter(Boolean);
  return [
    warnings.map((warning) => message(warning, 'warning')),
    more,
    ['functions', ...builds].map((key) => findTable(key)?.missing).map((missing) => missing && message(missing)),
    summaries.slice(0, 2),
    findingsCard(),
    summaries.slice(2),
    hasTable('totals') && furnish(totalsCard(), {}, [moreLink('trend', 'The trend in full')]),
    inputsCard(),
  ];
}
