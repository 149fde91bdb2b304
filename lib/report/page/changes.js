/* A comparison: what grew, what shrank, and what is only noise. */

/** @param {Row} row */
function verdictOf(row) {
  if (row.change === null) return 'unknown';
  if (row.change === 0) return 'same';
  return row.significant === 0 ? 'noise' : row.change > 0 ? 'grew' : 'shrank';
}

/** @param {Row} row */
function verdictTag(row) {
  const verdict = verdictOf(row);
  const sign = { grew: '▲ ', shrank: '▼ ', noise: '≈ ', same: '', unknown: '' }[verdict];
  return tag(sign + verdict, verdict, row.p_value === null ? '' : `p = ${Number(row.p_value.toPrecision(2))}`);
}

/**
 * @param {Row} row
 * @param {'old' | 'new'} side
 */
function rangeText(row, side) {
  return `${costText(row[`${side}_min`], row.unit)} – ${costText(row[`${side}_max`], row.unit)}`;
}

/**
 * Bars of one unit share a scale.
 * @param {Table} table
 * @param {boolean} narrow
 */
function changeColumns(table, narrow) {
  const rows = table.rows.slice(1);
  const scales = new Map(
    [...groupRows(rows, (row) => row.unit)].map(([unit, group]) => [unit, largest(group, 'change')]),
  );
  const repeated = !narrow && rows.some((row) => row.old_n > 1 || row.new_n > 1);
  return [
    !narrow && scales.size > 1 && column('unit', 'Unit', 'text'),
    !narrow && costColumn('old', 'Old'),
    repeated && column('old_min', 'Range', 'figure', (row) => html('small', {}, rangeText(row, 'old'))),
    !narrow && costColumn('new', 'New'),
    repeated && column('new_min', 'Range', 'figure', (row) => html('small', {}, rangeText(row, 'new'))),
    {
      ...column('change', 'Change', 'share', (row) => [
        html('span', {}, signed(row.change, costText(row.change, row.unit))),
        bar((100 * row.change) / (scales.get(row.unit) || 1), verdictOf(row)),
      ]),
      exact: (/** @type {Row} */ row) => exactText(row.change, row.unit),
    },
    column('change_percent', '%', 'figure', (row) => changeText(row.change_percent)),
    !narrow && column('significant', 'Verdict', 'text', verdictTag),
    column('name', 'Name', 'main', (row) => [
      rowName(row.name, table.view),
      (row.status === 'added' || row.status === 'removed') && tag(row.status),
      row.old_name !== null && tag('renamed', '', `It was ${row.old_name}`),
    ]),
    groupRows(rows, (row) => row.report).size > 1 &&
      column('report', 'Report', 'text', (row) => html('span', { title: row.report }, row.report)),
  ];
}

/** @param {string} key */
function changesTab(key) {
  const table = tableOf(key);
  const all = table.rows.slice(1);
  const wanted = address.verdict ?? 'changed';
  /** @param {string} verdict */
  const rowsOf = (verdict) =>
    all.filter((row) => (verdict === 'changed' ? row.status !== 'same' : verdictOf(row) === verdict));
  const filters = ['changed', 'grew', 'shrank', 'noise', 'same']
    .filter((verdict) => rowsOf(verdict).length)
    .map((verdict) =>
      button(`${verdict} ${countText(rowsOf(verdict).length)}`, () => go({ verdict, rows: null }), {
        'aria-pressed': String(verdict === wanted),
      }),
    );
  return [
    html('p', { class: 'lead' }, table.heading),
    grid(table, {
      noun: 'rows',
      columns: changeColumns(table, false),
      rows: rowsOf(wanted),
      tools: filters,
      markOf: verdictOf,
    }),
  ];
}

function changesSummary() {
  const key = report.tables[0].key;
  const table = tableOf(key);
  if (!table.rows.length) return [message(table.missing ?? 'The two sides do not both record this event.')];
  const [total, ...rows] = table.rows;
  const noise = rows.filter((row) => verdictOf(row) === 'noise').length;
  /** @type {(label: string, side: 'old' | 'new') => Child} */
  const sideTile = (label, side) =>
    total[side] !== null &&
    tile(
      label,
      amountText(total[side], total.unit),
      total[`${side}_n`] > 1 ? `median of ${total[`${side}_n`]} runs, ${rangeText(total, side)}` : 'one run',
    );
  /** @type {(verdict: string, title: string) => Child} */
  const most = (verdict, title) => {
    const found = rows.filter((row) => verdictOf(row) === verdict);
    return card(
      title,
      found.length
        ? [
            plainGrid(changeColumns(table, true), found.slice(0, SUMMARY_ROWS)),
            html('p', { class: 'more' }, link({ tab: key, verdict }, `All ${countText(found.length)} →`)),
          ]
        : aside(`Nothing ${verdict}${noise ? ' beyond noise' : ''}.`),
    );
  };
  const change = total.change === null ? 'Unknown' : signed(total.change, amountText(total.change, total.unit));
  return [
    headline(
      table,
      [total.change_percent === null ? change : changeText(total.change_percent), ' ', verdictTag(total)],
      tiles(
        sideTile('Old', 'old'),
        sideTile('New', 'new'),
        tile(
          'Change',
          change,
          total.p_value === null
            ? 'not tested for noise, which takes four runs a side'
            : `p = ${Number(total.p_value.toPrecision(2))}`,
        ),
      ),
    ),
    html('div', { class: 'pair' }, most('grew', '▲ Grew most'), most('shrank', '▼ Shrank most')),
    noise > 0 &&
      aside(link({ tab: key, verdict: 'noise' }, counted(noise, 'other row')), ' changed by no more than noise.'),
  ];
}
