/* A store: the total, and each row, through its runs. */

const CHARTED_ROWS = 12;

/** @param {Row} point */
function runText(point) {
  return `@${point.run}${point.label ? ` ${point.label}` : ''}`;
}

/**
 * The axis starts at zero, so that a small change looks small. The line breaks at a run that lacks the row.
 * @param {Row[]} points
 * @param {number[]} runs Every run's id, oldest first.
 * @param {number} width
 * @param {number} height
 */
function lineChart(points, runs, width, height) {
  const most = points.reduce((high, point) => Math.max(high, point.value), 0) || 1;
  const least = points.reduce((low, point) => Math.min(low, point.value), 0);
  const places = new Map(runs.map((run, i) => [run, i]));
  /** @param {Row} point */
  const placeOf = (point) => places.get(point.run) ?? 0;
  const { unit, name } = points[0];
  const { frame, x: across, y } = chartFrame(width, height, [least, most], unit);
  /** @param {Row} point */
  const x = (point) => across(runs.length > 1 ? placeOf(point) / (runs.length - 1) : 0.5);
  const labelEvery = Math.ceil(runs.length / (width / 110));
  return furnish(frame, { 'aria-label': `${name} by run` }, [
    svg('path', {
      d: points
        .map(
          (point, i) =>
            `${i && placeOf(points[i - 1]) === placeOf(point) - 1 ? 'L' : 'M'}${x(point)} ${y(point.value)}`,
        )
        .join(''),
    }),
    points.flatMap((point) => [
      svg(
        'circle',
        {
          cx: x(point),
          cy: y(point.value),
          r: point.run === tableOf('totals').whole ? 6 : runs.length > 60 ? 2 : 3.5,
          class: point.complete === 'no' && 'incomplete',
        },
        svg(
          'title',
          {},
          `${runText(point)}: ${amountText(point.value, unit)}${point.complete === 'no' ? ', incomplete' : ''}`,
        ),
      ),
      placeOf(point) % labelEvery === 0 &&
        svg(
          'text',
          { x: x(point), y: height - 5, 'text-anchor': 'middle' },
          width > 600 && runText(point).length <= 12 ? runText(point) : `@${point.run}`,
        ),
    ]),
  ]);
}

/** A series for each unit, oldest first. Runs in other units are never on one line. */
function totalSeries() {
  const known = tableOf('totals').rows.filter((row) => row.value !== null);
  return [...groupRows(known, (row) => row.unit).values()].map((points) => points.reverse());
}

function storedRuns() {
  return [...new Set(tableOf('totals').rows.map((row) => row.run))].reverse();
}

function totalsCard() {
  const table = tableOf('totals');
  return card(
    `Total through ${counted(storedRuns().length, 'run')}`,
    totalSeries().flatMap((points) => [
      !['seconds', 'ms'].includes(points[0].unit) && aside(`In ${points[0].unit}`),
      lineChart(points, storedRuns(), Math.min(innerWidth * 0.9, 1480), 200),
    ]),
    aside(
      `The rest of this page shows run @${table.whole}, the large dot.`,
      table.rows.some((row) => row.complete === 'no') && ' A hollow dot is a run with a damaged input.',
    ),
    notesOf(table).map((note) => aside(note)),
    leftOut(table, 'earlier runs'),
  );
}

/**
 * A row that is gone from the run that is shown has its point there, at zero. Otherwise a run that lacks it has none.
 * @param {Row} row Its `points` has pairs of a run and a value, such as "3:20 4:18".
 */
function rowChart(row) {
  const { rows: totals, whole: shown, view } = tableOf('totals');
  /** @type {Map<number, number>} */
  const values = new Map(row.points.split(' ').map((/** @type {string} */ pair) => pair.split(':').map(Number)));
  if (row.value === 0 && shown !== null) values.set(shown, 0);
  const points = [...values]
    .filter(([, value]) => Number.isFinite(value))
    .sort(([a], [b]) => a - b)
    .map(([run, value]) => ({
      ...totals.find((total) => total.run === run),
      run,
      value,
      name: row.name,
      unit: row.unit,
    }));
  return (
    points.length > 0 &&
    html('figure', {}, html('figcaption', {}, rowName(row.name, view)), lineChart(points, storedRuns(), 380, 120))
  );
}

/** The largest change comes first, and the first rows that the search and the sorting leave are charted. */
function followedCards() {
  const table = tableOf('followed');
  if (table.missing) return [message(table.missing)];
  const charts = html('div', { class: 'multiples' });
  const rows = table.rows
    .map((row) =>
      Object.assign(row, {
        percent: row.before && row.change !== null ? (100 * row.change) / Math.abs(row.before) : null,
      }),
    )
    .sort((a, b) => Math.abs(b.change) - Math.abs(a.change) || b.value - a.value);
  const list = grid(table, {
    noun: 'rows',
    rows,
    columns: [
      costColumn('before', 'Run before'),
      costColumn('value', `Run @${table.whole}`),
      { ...costColumn('change', 'Change'), show: (row) => signed(row.change, costText(row.change, row.unit)) },
      column('percent', '%', 'figure', (row) => changeText(row.percent)),
      column('name', 'Name', 'main', (row) => rowName(row.name, table.view)),
    ],
    onFound: (found) => refill(charts, found.slice(0, CHARTED_ROWS).map(rowChart)),
  });
  list.querySelector('.tools')?.after(charts);
  return [list];
}

function trendTab() {
  const table = tableOf('totals');
  const [rows, more] = paged(table.rows, 'runs', 20);
  return [
    totalsCard(),
    followedCards(),
    card(
      'Runs',
      plainGrid(
        [
          column('run', 'Run', 'figure', (row) => `@${row.run}`),
          costColumn('value', 'Total'),
          column('change_percent', 'Change', 'figure', (row) => changeText(row.change_percent)),
          column('complete', 'Label', 'main', (row) => [
            row.label,
            row.complete === 'no' && tag('incomplete', 'error'),
          ]),
          column('time', 'Imported (UTC)', 'text'),
        ],
        rows,
        (row) => (row.run === table.whole ? 'chosen' : ''),
      ),
      more,
    ),
  ];
}
