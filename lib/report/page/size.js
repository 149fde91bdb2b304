/* How much Kotlin there is in sources and klibs. */

/** @param {string} label */
function sizeColumns(label) {
  return [
    countColumn('files', 'Files'),
    countColumn('lines', 'Lines'),
    countColumn('code', 'Code'),
    countColumn('comment', 'Comment'),
    countColumn('blank', 'Blank'),
    costColumn('ir_bytes', 'IR', 'bytes'),
    nameColumn('name', label),
    column('kind', 'Kind', 'text'),
  ];
}

function filesTab() {
  return [grid(tableOf('files'), { noun: 'files', columns: sizeColumns('File'), sorted: 'lines' })];
}

function sizeSummary() {
  const table = tableOf('size');
  const [rows, more] = paged(table.rows, 'sizes', SUMMARY_ROWS);
  return [
    headline(table),
    card(
      'Largest inputs',
      plainGrid(sizeColumns('Input'), rows),
      more,
      leftOut(table, 'inputs'),
      hasTable('files') && moreLink('files', 'All files'),
    ),
  ];
}
