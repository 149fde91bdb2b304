/* A comparison: what grew, what shrank, and what is only noise. */

/** @param {Row} row */
function verdictOf(row) {
  if (row.change === null) return 'unknown';
  if (row.change === 0) return 'same';
  if (row.significant === 0 || Math.abs(row.change) <= row.sampling_error) return 'noise';
  return row.change > 0 ? 'grew' : 'shrank';
}

/** @param {Row} row */
function isRealChange(row) {
  return verdictOf(row) === 'grew' || verdictOf(row) === 'shrank';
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
 */
function changeColumns(table) {
  const rows = table.rows.slice(1);
  const scales = new Map(
    [...groupRows(rows, (row) => row.unit)].map(([unit, group]) => [unit, largest(group, 'change')]),
  );
  const repeated = rows.some((row) => row.old_n > 1 || row.new_n > 1);
  return [
    scales.size > 1 && minor(column('unit', 'Unit', 'text')),
    minor(costColumn('old', 'Old')),
    repeated && minor(column('old_min', 'Range', 'figure', (row) => html('small', {}, rangeText(row, 'old')))),
    minor(costColumn('new', 'New')),
    repeated && minor(column('new_min', 'Range', 'figure', (row) => html('small', {}, rangeText(row, 'new')))),
    {
      ...column('change', 'Change', 'share', (row) => [
        html('span', {}, signed(row.change, costText(row.change, row.unit))),
        bar((100 * row.change) / (scales.get(row.unit) || 1), verdictOf(row)),
      ]),
      exact: (/** @type {Row} */ row) => exactText(row.change, row.unit),
    },
    column('change_percent', '%', 'figure', (row) => changeText(row.change_percent)),
    minor(column('verdict', 'Verdict', 'text', verdictTag)),
    column('name', 'Name', 'main', (row) => [
      rowName(row.name, table.view),
      (row.status === 'added' || row.status === 'removed') && tag(row.status),
      row.old_name !== null && tag('renamed', '', `It was ${row.old_name}`),
    ]),
    groupRows(rows, (row) => row.report).size > 1 &&
      column('report', 'Report', 'text', (row) => html('span', { title: row.report }, row.report)),
  ];
}

const IDENTICAL = 'The two sides are identical: every row has the same figure on both.';

/** @param {Table} table */
function isIdentical(table) {
  return table.rows.every((row) => row.status === 'same') && !table.leftOut?.most;
}

/**
 * A line of the heading starts "OLD -> NEW: VIEW, ".
 * @param {Table} table
 */
function sideNames({ heading, view }) {
  const end = heading.indexOf(`: ${view}, `);
  const [before, after] = heading.slice(heading.lastIndexOf('\n', end) + 1, end).split(' -> ');
  return { old: before, new: after };
}

/** @param {string} key */
function changesTab(key) {
  const table = tableOf(key);
  const judged = table.rows.slice(1).map((row) => Object.assign(row, { verdict: verdictOf(row) }));
  const all = [...judged.filter(isRealChange), ...judged.filter((row) => !isRealChange(row))];
  const wanted = address.verdict ?? (isIdentical(table) ? 'same' : 'changed');
  /** @param {string} verdict */
  const rowsOf = (verdict) =>
    all.filter((row) => (verdict === 'changed' ? row.status !== 'same' : verdictOf(row) === verdict));
  const filters = ['changed', 'grew', 'shrank', 'noise', 'same']
    .filter((verdict) => rowsOf(verdict).length)
    .map((verdict) =>
      choiceButton(`${verdict} ${countText(rowsOf(verdict).length)}`, verdict === wanted, { verdict, rows: null }),
    );
  return [
    html('p', { class: 'lead' }, table.heading),
    isIdentical(table) && message(IDENTICAL),
    grid(table, {
      noun: 'rows',
      columns: changeColumns(table),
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
      `${label}: ${sideNames(table)[side]}`,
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
            plainGrid(changeColumns(table), found.slice(0, SUMMARY_ROWS)),
            html('p', { class: 'more' }, link({ tab: key, verdict }, `All ${countText(found.length)} →`)),
          ]
        : aside(`Nothing ${verdict}${noise ? ' beyond noise' : ''}.`),
    );
  };
  const change = total.change === null ? 'Unknown' : signed(total.change, amountText(total.change, total.unit));
  const real = rows.filter(isRealChange).length;
  const withinNoise = real ? `${counted(real, 'real change')}; the total is within noise` : 'No change beyond noise';
  return [
    headline(
      table,
      isIdentical(table)
        ? 'No change'
        : verdictOf(total) === 'noise'
          ? withinNoise
          : [total.change_percent === null ? change : changeText(total.change_percent), ' ', verdictTag(total)],
      tiles(
        sideTile('Old', 'old'),
        sideTile('New', 'new'),
        tile(
          'Change',
          change,
          total.p_value === null
            ? total.sampling_error === null
              ? 'not tested for noise, which takes four runs a side'
              : `sampling error is ${amountText(total.sampling_error, total.unit)}`
            : `p = ${Number(total.p_value.toPrecision(2))}`,
        ),
      ),
    ),
    isIdentical(table)
      ? message(IDENTICAL)
      : html('div', { class: 'pair' }, most('grew', '▲ Grew most'), most('shrank', '▼ Shrank most')),
    noise > 0 &&
      aside(link({ tab: key, verdict: 'noise' }, counted(noise, 'other row')), ' changed by no more than noise.'),
    hasTable('changed_stacks') && !isIdentical(table) && changedFlameSummary(),
  ];
}
