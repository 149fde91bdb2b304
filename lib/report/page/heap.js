/* The heap over time, and what held its peak. */

/** The snapshots of the input with the highest peak, since peaks are not added up. */
function highestRun() {
  const { rows } = tableOf('heap');
  const peak = rows.reduce((high, row) => (row.peak && (!high.peak || row.heap > high.heap) ? row : high));
  return { peak, snapshots: rows.filter((row) => row.input === peak.input) };
}

/**
 * Massif can count time in bytes, which must not be taken for the heap's.
 * @param {number} time
 * @param {string} unit
 */
function momentText(time, unit) {
  return amountText(time, unit) + (unit === 'bytes' ? ' allocated and freed' : '');
}

/** @param {Row} snapshot */
function snapshotText({ heap, time, unit, peak }) {
  return `${peak ? 'Peak: ' : ''}${costText(heap, 'bytes')} after ${momentText(time, unit)}`;
}

/** @param {number} height */
function heapChart(height) {
  const { peak, snapshots } = highestRun();
  const status = html('p', { class: 'pointed' }, html('b', {}, snapshotText(peak)));
  const holder = html('div', { style: `height:${height}px` });
  const end = largest(snapshots, 'time') || 1;
  whenShown(() => {
    const { frame, x, y } = chartFrame(holder.clientWidth, height, [0, largest(snapshots, 'heap') || 1], 'bytes');
    const line = snapshots.map((each) => `${x(each.time / end)} ${y(each.heap)}`).join('L');
    /** @param {PointerEvent} event */
    const point = (event) => {
      /** @param {Row} snapshot */
      const away = (snapshot) => Math.abs(x(snapshot.time / end) - event.clientX + frame.getBoundingClientRect().x);
      refill(status, html('b', {}, snapshotText(snapshots.reduce((a, b) => (away(b) < away(a) ? b : a)))));
    };
    furnish(frame, { 'aria-label': 'The heap over time', pointermove: point, pointerdown: point }, [
      svg('path', { class: 'area', d: `M${x(snapshots[0].time / end)} ${y(0)}L${line}V${y(0)}z` }),
      svg('path', { d: `M${line}` }),
      svg('circle', { cx: x(peak.time / end), cy: y(peak.heap), r: 5 }, svg('title', {}, snapshotText(peak))),
      svg('text', { x: x(0), y: height - 5 }, '0'),
      svg('text', { x: x(1), y: height - 5, 'text-anchor': 'end' }, momentText(end, peak.unit)),
    ]);
    holder.append(frame);
  });
  return [status, holder];
}

function heapTab() {
  const table = tableOf('heap');
  const [rows, more] = paged(table.rows, 'rows', SUMMARY_ROWS);
  const { missing } = tableOf('stacks');
  return [
    card('The heap over time', heapChart(260)),
    hasTable('stacks') ? flameCard('What held the peak') : missing && message(missing),
    card(
      'Snapshots',
      plainGrid(
        [
          costColumn('time', 'Time'),
          costColumn('heap', 'Heap', 'bytes'),
          costColumn('extra', 'Allocator', 'bytes'),
          largest(table.rows, 'stacks') > 0 && costColumn('stacks', 'Stacks', 'bytes'),
          column('input', 'Input', 'main', (row) => [nameSpan(row.input), row.peak > 0 && tag('peak', 'error')]),
        ],
        rows,
      ),
      more,
      leftOut(table, 'snapshots', 'bytes'),
    ),
  ];
}

function heapSummary() {
  return [
    headline({ ...tableOf('heap'), unit: 'bytes' }),
    card('The heap over time', heapChart(180), moreLink('heap', "The peak's stacks")),
  ];
}
