/* The reports of Valgrind and the sanitizers, added up by the line to fix, with stacks that unfold. */

/**
 * "Leak_DefinitelyLost" becomes "Definitely lost".
 * @param {string} kind
 */
function kindText(kind) {
  return kind.replace(/^Leak_/, '').replace(/(?<=[a-z])[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
}

/** @param {Row} record */
function isLeak(record) {
  return record.kind.startsWith('Leak_');
}

/** @param {Row} record */
function kindTag(record) {
  const harm = !isLeak(record) ? 'error' : record.kind === 'Leak_StillReachable' ? '' : 'leak';
  return tag(kindText(record.kind), harm, record.kind);
}

/** @param {Row} record */
function recordAmount(record) {
  if (record.bytes === null) return record.occurrences === null ? '' : counted(record.occurrences, 'time');
  const blocks = record.blocks === null ? '' : ` in ${counted(record.blocks, 'block')}`;
  const held = record.indirect_bytes ? `, holding ${costText(record.indirect_bytes, 'bytes')}` : '';
  return costText(record.bytes, 'bytes') + blocks + held;
}

/** @param {Row} record */
function stacksOf(record) {
  const row = tableOf('record_stacks').rows[record.at];
  return row ? row.stacks : 'This page had no room for its stack, which profkit memcheck has.';
}

/**
 * The frame that the record is placed at stands out.
 * @param {Row} record
 */
function stackLines(record) {
  const place = `${record.function ?? '???'} (${record.file ? `${record.file}:${record.line}` : ''}`;
  return html(
    'div',
    { class: 'stacks' },
    (stacksOf(record) ?? 'The tool gave no stack for this.')
      .split('\n')
      .filter(Boolean)
      .map((/** @type {string} */ line) =>
        /^ {2}(at|by) /.test(line)
          ? html('code', { class: line.startsWith(place, 5) ? 'placed' : null }, line.trim())
          : html('p', {}, line),
      ),
  );
}

/**
 * The first record of a place starts open, and the address lists those that were toggled.
 * @param {Row} record
 * @param {number} position
 */
function recordDetails(record, position) {
  const isOpen = () => listed('open').has(record.at) !== (position === 0);
  const details = html(
    'details',
    {
      open: isOpen(),
      toggle: () => details.isConnected && details.open !== isOpen() && remember(toggled('open', record.at)),
    },
    html(
      'summary',
      { 'data-focus': `record ${record.at}` },
      html('span', { class: 'said' }, record.message),
      tableOf('processes').rows.length > 1 && record.pid !== null && tag(`PID ${record.pid}`),
      html('b', {}, recordAmount(record)),
    ),
    stackLines(record),
  );
  return details;
}

/**
 * A row for each kind of defect at each line, whatever its callers; `at` is that of its first record. The kinds of
 * leak keep the order of the records, and within each the most bytes come first.
 * @returns {Row[]}
 */
function defectPlaces() {
  const { rows } = tableOf('records');
  const kinds = [...new Set(rows.map((row) => row.kind))];
  const groups = groupRows(rows, (row) =>
    [row.kind, row.tool, row.function, row.file, row.line, row.object].join('\n'),
  );
  /** @type {Row[]} */
  const places = [...groups.values()].map((records) => ({
    ...records[0],
    records,
    name: records[0].function ?? (records[0].file === null ? records[0].message : placeText(records[0])),
    place: placeText(records[0]),
    count: records.length,
    occurrences: records.every((record) => record.occurrences !== null) ? sumOf(records, 'occurrences') : null,
    bytes: sumOf(records, 'bytes'),
    indirect_bytes: sumOf(records, 'indirect_bytes'),
    blocks: sumOf(records, 'blocks'),
  }));
  /** @param {Row} place */
  const lost = (place) => place.bytes + place.indirect_bytes;
  const leaks = places
    .filter(isLeak)
    .sort((a, b) => kinds.indexOf(a.kind) - kinds.indexOf(b.kind) || lost(b) - lost(a));
  return [...places.filter((place) => !isLeak(place)), ...leaks];
}

/** @param {Row[]} places */
function placeColumns(places) {
  return [
    column('kind', 'Kind', 'text', kindTag),
    costColumn('bytes', 'Bytes', 'bytes'),
    minor(costColumn('indirect_bytes', 'Indirectly', 'bytes')),
    minor(countColumn('blocks', 'Blocks')),
    minor(countColumn('occurrences', 'Times')),
    minor(countColumn('count', 'Stacks')),
    column('name', 'Function', 'main', (place) => rowLink('records', place.at, place.name)),
    column('place', 'Place', 'text'),
    places.some((place) => place.tool !== 'memcheck') && minor(column('tool', 'Tool', 'text')),
  ];
}

/** @param {Row} place */
function placePanel(place) {
  const [records, more] = paged(/** @type {Row[]} */ (place.records), 'records', 20);
  return [
    aside(
      kindTag(place),
      ' ',
      [place.place, recordAmount(place), counted(place.count, 'stack')].filter(Boolean).join(' · '),
    ),
    records.map(recordDetails),
    more,
  ];
}

function recordsTab() {
  const table = tableOf('records');
  const rows = defectPlaces();
  const chosen = chosenRow(rows);
  const list = grid(
    { ...table, leftOut: undefined },
    {
      noun: 'places',
      columns: placeColumns(rows),
      rows,
      chosen,
      hiddenTextOf: (place) =>
        place.records.flatMap((/** @type {Row} */ record) => [record.message, stacksOf(record)]).join('\n'),
    },
  );
  furnish(list, {}, [leftOut(table, 'records, which are in no sum above', 'bytes')]);
  return [withPanel(list, chosen?.name, () => (chosen ? placePanel(chosen) : []))];
}

function processesCard() {
  const table = tableOf('processes');
  const [rows, more] = paged(table.rows, 'processes', SUMMARY_ROWS);
  return (
    rows.length > 1 &&
    card(
      'Processes',
      plainGrid(
        [
          column('pid', 'PID', 'figure'),
          countColumn('errors', 'Errors'),
          costColumn('definite', 'Definitely lost', 'bytes'),
          costColumn('indirect', 'Indirectly', 'bytes'),
          costColumn('possible', 'Possibly', 'bytes'),
          costColumn('reachable', 'Reachable', 'bytes'),
          countColumn('allocs', 'Allocations'),
          countColumn('frees', 'Frees'),
          nameColumn('command', 'Command'),
        ],
        rows,
      ),
      more,
      leftOut(table, 'processes'),
    )
  );
}

function defectsSummary() {
  const table = tableOf('records');
  const kinds = tableOf('kinds').rows.map((kind) =>
    kind.bytes === null
      ? tile(kindText(kind.kind), counted(kind.records, 'record'), recordAmount(kind))
      : tile(kindText(kind.kind), costText(kind.bytes, 'bytes'), kind.blocks !== null && counted(kind.blocks, 'block')),
  );
  const places = defectPlaces();
  /** @type {(title: string, found: Row[]) => Child} */
  const worst = (title, found) =>
    found.length > 0 &&
    card(
      title,
      plainGrid(placeColumns(found), found.slice(0, SUMMARY_ROWS / 2)),
      moreLink('records', `All ${counted(places.length, 'place')}`),
    );
  return [
    headline(
      table,
      table.rows.length ? (table.whole ? counted(table.whole, 'record') : 'Leaks') : 'Nothing reported',
      kinds.length > 0 && tiles(kinds),
    ),
    worst(
      'Errors',
      places.filter((place) => !isLeak(place)),
    ),
    worst('Largest leaks', places.filter(isLeak)),
    !hasTable('functions') && flameSummary('Where the leaked bytes were allocated'),
    processesCard(),
  ];
}
