/* A profile's functions, and one function's callers, callees and lines. */

const HOT_LINES = 12;
const LINE_CALLEES = 3;

/** @param {Table} table */
function functionColumns(table) {
  const hasCalls = hasTable('calls');
  return [
    costColumn('self', 'Self', table.unit),
    shareColumn('self_percent', 'Self %'),
    hasCalls && minor(costColumn('inclusive', 'Inclusive', table.unit)),
    hasCalls && shareColumn('inclusive_percent', 'Inclusive %', 'second'),
    hasCalls && minor(countColumn('calls', 'Calls')),
    column('name', 'Function', 'main', (row) => [
      rowLink('functions', row.id, row.name),
      row.overhead > 0 && tag('overhead', '', "The profiler's own code; --no-overhead takes it out"),
    ]),
    minor(fileColumn('file', 'File')),
    minor(fileColumn('object', 'Object')),
  ];
}

/** @param {Row[]} rows */
function estimatesNote(rows) {
  return (
    rows.some((row) => row.estimated) &&
    aside(
      '~ marks an estimate. From gprof it assumes that every call costs the same; inside a cycle it is a lower bound.',
    )
  );
}

/**
 * Who calls whom is the same under every event, but a later event has less room. So a pair that only the opening
 * event's table has is listed too, without a cost.
 * @param {Row} chosen
 * @param {'caller' | 'callee'} end
 * @returns {Row[]}
 */
function arcsOf(chosen, end) {
  /** @param {Row} arc */
  const meets = (arc) => arc[end === 'caller' ? 'callee_id' : 'caller_id'] === chosen.id;
  const arcs = tableOf('calls').rows.filter(meets);
  const known = new Set(arcs.map((arc) => arc[`${end}_id`]));
  const others = tableOf('calls', { event: firstEvent }).rows.filter(
    (arc) => tableOf('calls').leftOut && meets(arc) && !known.has(arc[`${end}_id`]),
  );
  return [
    ...arcs,
    ...others.map((arc) => ({ ...arc, inclusive: null, inclusive_percent: null, at_most: null, isLeftOut: true })),
  ];
}

/**
 * @param {Row} chosen
 * @param {'caller' | 'callee'} end
 */
function arcList(chosen, end) {
  const table = tableOf('calls');
  const arcs = arcsOf(chosen, end).map((arc) =>
    arc.at_most ? { ...arc, inclusive: arc.at_most, inclusive_percent: arc.at_most_percent, isBound: true } : arc,
  );
  const [shown, more] = paged(arcs, `${end}s`, 10);
  const columns = [
    costColumn('inclusive', 'Cost', table.unit),
    shareColumn('inclusive_percent', 'Of total', 'second'),
    countColumn('calls', 'Calls'),
    column(end, 'Function', 'main', (arc) => [
      rowLink('functions', arc[`${end}_id`], arc[end]),
      arc.isLeftOut && tag('cost left out', '', 'The page had no room for it; the command line has it'),
      arc.inclusive === null &&
        !arc.isLeftOut &&
        tag('cost unknown', '', 'As inside a recursion, where it would be counted many times'),
      arc.isBound && tag('at most', '', 'Inside a recursion, the same work is counted once for each level'),
      arc.indirect > 0 && tag('indirect', '', 'Through functions that were hidden'),
    ]),
  ];
  return html(
    'div',
    { class: `${end}s` },
    html('h3', {}, end === 'caller' ? 'Callers' : 'Callees'),
    arcs.length ? plainGrid(columns, shown) : aside(table.leftOut ? 'None that this page had room for.' : 'None.'),
    more,
  );
}

/** @param {Row} line */
function withCallees(line) {
  return (line.self ?? 0) + (line.callees ?? 0);
}

/**
 * Whom a line calls, the costliest first.
 * @param {Row} line
 */
function lineCallees(line) {
  const calls = tableOf('line_calls').rows.filter(
    (call) => call.caller_id === line.id && call.line === line.line && call.file === line.file,
  );
  return calls
    .slice(0, LINE_CALLEES)
    .map((call) =>
      html(
        'div',
        { class: 'called' },
        `→ ${estimateMark(call, 'inclusive')}${percentText(call.inclusive_percent)} `,
        rowLink('functions', call.callee_id, call.callee),
      ),
    )
    .concat(calls.length > LINE_CALLEES ? html('div', { class: 'called' }, `${calls.length - LINE_CALLEES} more`) : []);
}

/**
 * The hot lines of one file, in order, among their neighbours if the source was found.
 * @param {string} file
 * @param {Row[]} hot
 * @param {Row[]} costs All of the function's lines.
 */
function sourceBlock(file, hot, costs) {
  const texts = new Map(
    tableOf('source')
      .rows.filter((row) => row.file === file)
      .map((row) => [row.line, row.text]),
  );
  const costOf = new Map(costs.filter((row) => row.file === file).map((row) => [row.line, row]));
  const numbers = new Set(hot.map((row) => row.line));
  for (const near of texts.keys())
    if (hot.some(({ line }) => Math.abs(line - near) <= report.context)) numbers.add(near);
  const rows = [...numbers]
    .sort((a, b) => a - b)
    .map((line) => ({ ...costOf.get(line), line, text: texts.get(line) ?? '' }))
    .map((/** @type {Row} */ row) => ({ ...row, callees: row.callees || null }));
  const hottest = costs.reduce((most, row) => Math.max(most, withCallees(row)), 0);
  /** @param {Row} row */
  const markOf = (row) =>
    (withCallees(row) >= hottest / 2 ? 'hot ' : withCallees(row) >= hottest / 10 ? 'warm ' : '') +
    (texts.size && row !== rows[0] && !numbers.has(row.line - 1) ? 'after-gap' : '');
  return html(
    'div',
    { class: 'source' },
    aside(
      html('code', {}, file),
      !texts.size && ` was not found (see --source-dir)${tableOf('source').leftOut ? ', or was left out' : ''}`,
    ),
    plainGrid(
      [
        costColumn('self', 'Self', tableOf('lines').unit),
        column('self_percent', 'Of total', 'figure', (row) => percentText(row.self_percent)),
        costColumn('callees', 'Callees', tableOf('lines').unit),
        column('line', 'Line', 'figure'),
        column('text', texts.size ? 'Source' : '', 'main', (row) =>
          html('div', {}, html('code', {}, row.text), row.callees && lineCallees(row)),
        ),
      ],
      rows,
      markOf,
    ),
  );
}

/** @param {Row} chosen */
function hotLines(chosen) {
  const table = tableOf('lines');
  const costs = table.rows
    .filter((row) => row.id === chosen.id && row.file && row.line)
    .sort((a, b) => withCallees(b) - withCallees(a));
  const [hot, more] = paged(costs, 'lines', HOT_LINES);
  const none = table.leftOut
    ? 'None that this page had room for.'
    : 'The profile has no line information for this function.';
  return html(
    'div',
    { class: 'lines' },
    html('h3', {}, 'Hot lines'),
    !costs.length && aside(table.missing ?? none),
    [...groupRows(hot, (row) => row.file)].map(([file, rows]) => sourceBlock(file, rows, costs)),
    more,
    notesOf(tableOf('source'))
      .filter((note) => hot.some((row) => note.includes(baseName(row.file))))
      .map((note) => message(note)),
  );
}

/**
 * @param {Row} chosen
 * @param {string} unit
 */
function functionPanel(chosen, unit) {
  const hasCalls = hasTable('calls');
  /** @type {(label: string, name: string) => Child} */
  const costTile = (label, name) =>
    chosen[name] !== null &&
    tile(
      label,
      estimateMark(chosen, name) + costText(chosen[name], unit),
      chosen[`${name}_percent`] !== null &&
        `${estimateMark(chosen, name)}${percentText(chosen[`${name}_percent`])} of the total`,
    );
  return [
    aside(
      [
        chosen.file && chosen.file + (chosen.line ? `:${chosen.line}` : ''),
        chosen.object,
        chosen.cycle && `in cycle ${chosen.cycle}`,
      ]
        .filter(Boolean)
        .join(' · '),
    ),
    tiles(
      costTile('Self', 'self'),
      hasCalls && costTile('Inclusive', 'inclusive'),
      hasCalls && chosen.calls !== null && tile('Calls', countText(chosen.calls)),
    ),
    hasCalls ? [arcList(chosen, 'caller'), arcList(chosen, 'callee')] : aside(tableOf('calls').missing),
    hotLines(chosen),
    leftOut(tableOf('calls'), 'pairs of caller and callee, in the whole profile'),
    leftOut(tableOf('lines'), 'lines, in the whole profile'),
    leftOut(tableOf('line_calls'), 'calls of lines, in the whole profile'),
    leftOut(tableOf('source'), 'lines of source text'),
  ];
}

function functionsTab() {
  const table = tableOf('functions');
  const chosen = table.rows.find((row) => String(row.id) === address.row);
  const list = grid(table, {
    noun: 'functions',
    columns: functionColumns(table),
    sorted: 'self',
    chosen,
  });
  furnish(list, {}, [hasTable('calls') && estimatesNote(table.rows)]);
  return [
    address.row !== undefined && !chosen && message('That function is not among the rows of this page.'),
    withPanel(list, chosen?.name, () => (chosen ? functionPanel(chosen, table.unit) : [])),
  ];
}

function functionsSummary() {
  const table = tableOf('functions');
  const rows = table.rows.slice(0, SUMMARY_ROWS);
  return [
    ...(hasTable('heap') ? [] : [headline(table), flameSummary('Where it goes')]),
    card(
      'Costliest functions',
      plainGrid(functionColumns(table), rows),
      hasTable('calls') && estimatesNote(rows),
      moreLink('functions', 'All functions'),
      leftOut(table, 'functions'),
    ),
  ];
}
