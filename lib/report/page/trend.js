/* A store: the total, and the costliest rows, through its runs. */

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
  const [left, right, top, bottom] = [64, width - 28, 10, height - 24];
  const most = points.reduce((high, point) => Math.max(high, point.value), 0) || 1;
  const least = points.reduce((low, point) => Math.min(low, point.value), 0);
  const places = new Map(runs.map((run, i) => [run, i]));
  /** @param {Row} point */
  const placeOf = (point) => places.get(point.run) ?? 0;
  /** @param {Row} point */
  const x = (point) => left + 12 + (right - left - 12) * (runs.length > 1 ? placeOf(point) / (runs.length - 1) : 0.5);
  /** @param {number} value */
  const y = (value) => bottom - ((bottom - top) * (value - least)) / (most - least);
  const labelEvery = Math.ceil(runs.length / (width / 110));
  const { unit, name } = points[0];
  return svg(
    'svg',
    { class: 'chart', viewBox: `0 0 ${width} ${height}`, role: 'img', 'aria-label': `${name} by run` },
    [least, (least + most) / 2, most].flatMap((value) => [
      svg('line', { x1: left, x2: right, y1: y(value), y2: y(value) }),
      svg('text', { x: left - 6, y: y(value) + 4, 'text-anchor': 'end' }, costText(value, unit)),
    ]),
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
  );
}

/**
 * A series for each name and unit, oldest first. Runs in other units are never on one line.
 * @param {string} key
 */
function seriesOf(key) {
  const known = tableOf(key).rows.filter((row) => row.value !== null);
  return [...groupRows(known, (row) => `${row.unit}\n${row.name}`).values()].map((points) => points.reverse());
}

function storedRuns() {
  return [...new Set(tableOf('totals').rows.map((row) => row.run))].reverse();
}

function totalsCard() {
  const table = tableOf('totals');
  return card(
    `Total through ${counted(storedRuns().length, 'run')}`,
    seriesOf('totals').flatMap((points) => [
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

function trendTab() {
  const table = tableOf('totals');
  const [rows, more] = paged(table.rows, 'rows', 20);
  const followed = seriesOf('followed');
  return [
    (address.event ?? firstEvent) !== firstEvent &&
      message(
        `This trend does not follow the choice of event. For one of ${address.event}, make the report with --metric.`,
      ),
    totalsCard(),
    followed.length > 0 &&
      card(
        'The costliest rows of that run',
        html(
          'div',
          { class: 'multiples' },
          followed.map((points) =>
            html(
              'figure',
              {},
              html('figcaption', {}, rowName(points[0].name, table.view)),
              lineChart(points, storedRuns(), 380, 120),
            ),
          ),
        ),
        leftOut(tableOf('followed'), 'points of earlier runs'),
      ),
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
