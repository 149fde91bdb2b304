/* Defects, by the place to fix, with stacks that unfold. */

/**
 * "Leak_DefinitelyLost" becomes "Definitely lost".
 * @param {string} kind
 */
function kindText(kind) {
  return kind.replace(/^Leak_/, '').replace(/(?<=[a-z])[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
}

/** @param {Row} record */
function kindTag(record) {
  const harm = !record.kind.startsWith('Leak_') ? 'error' : record.kind === 'Leak_StillReachable' ? '' : 'leak';
  return tag(kindText(record.kind), harm, record.kind);
}

/** @param {Row} record */
function recordAmount(record) {
  if (record.bytes === null) return record.occurrences === null ? '' : counted(record.occurrences, 'time');
  const blocks = record.blocks === null ? '' : ` in ${counted(record.blocks, 'block')}`;
  const held = record.indirect_bytes ? `, holding ${costText(record.indirect_bytes, 'bytes')}` : '';
  return costText(record.bytes, 'bytes') + blocks + held;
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
    (record.stacks ?? 'The tool gave no stack for this.')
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
 * @param {Row} record
 * @param {boolean} withPid
 */
function recordDetails(record, withPid) {
  const isOpen = () => listed('open').has(record.at);
  const details = html(
    'details',
    {
      open: isOpen(),
      toggle: () => details.isConnected && details.open !== isOpen() && remember(toggled('open', record.at)),
    },
    html(
      'summary',
      { 'data-focus': `record ${record.at}` },
      kindTag(record),
      html('span', { class: 'said' }, record.message),
      withPid && record.pid !== null && tag(`PID ${record.pid}`),
      html('b', {}, recordAmount(record)),
    ),
    stackLines(record),
  );
  return details;
}

/** @param {Row} record */
function placeTitle(record) {
  if (record.function === null) return record.file === null ? 'No stack' : placeText(record);
  return [nameSpan(record.function), html('small', {}, placeText(record))];
}

function recordsTab() {
  const table = tableOf('records');
  const withPid = tableOf('processes').rows.length > 1;
  const [list, count] = [html('div', {}), html('span', { class: 'count', role: 'status' })];
  const update = () => {
    const matches = searchTest();
    const found = table.rows.filter((row) =>
      matches([kindText(row.kind), row.kind, row.message, row.stacks].join('\n')),
    );
    const places = groupRows(found, (row) => [row.function, row.file, row.line, row.object].join('\n'));
    const [shown, more] = paged([...places.values()].flat());
    refill(count, counted(places.size, 'place'));
    refill(
      list,
      [...places.values()].map(
        (records) =>
          shown.includes(records[0]) &&
          html(
            'div',
            { class: 'place' },
            html('h3', {}, placeTitle(records[0])),
            records.filter((record) => shown.includes(record)).map((record) => recordDetails(record, withPid)),
          ),
      ),
      more,
      !found.length && aside(address.q ? 'Nothing matches.' : 'Nothing was reported.'),
    );
  };
  update();
  return [
    card(
      null,
      html('div', { class: 'tools' }, searchBox('Search records and stacks', update), count),
      list,
      leftOut(table, 'records', 'bytes'),
    ),
  ];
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

function memcheckSummary() {
  const table = tableOf('records');
  const kinds = tableOf('kinds').rows.map((kind) =>
    kind.bytes === null
      ? tile(kindText(kind.kind), counted(kind.records, 'record'), recordAmount(kind))
      : tile(kindText(kind.kind), costText(kind.bytes, 'bytes'), kind.blocks !== null && counted(kind.blocks, 'block')),
  );
  return [
    headline(
      table,
      table.rows.length ? (table.whole ? counted(table.whole, 'record') : 'Leaks') : 'Nothing reported',
      kinds.length > 0 && tiles(kinds),
    ),
    table.rows.length > 0 &&
      card(
        'Worst first',
        plainGrid(
          [
            column('kind', 'Kind', 'text', kindTag),
            table.rows.slice(0, SUMMARY_ROWS).some(recordAmount) && column('at', 'Amount', 'figure', recordAmount),
            column('message', 'Function', 'main', (row) =>
              link({ tab: 'records', open: row.at }, nameSpan(row.function ?? row.message)),
            ),
            column('function', 'Place', 'text', placeText),
          ],
          table.rows.slice(0, SUMMARY_ROWS),
        ),
        moreLink('records', 'All records'),
      ),
    processesCard(),
  ];
}
