/* Rows as a table: plain, or with sorting, search and paging. */

/**
 * @typedef {object} Column
 * @property {string} name The view's column.
 * @property {string} label
 * @property {'figure' | 'share' | 'text' | 'main'} kind The main column takes the width that is left.
 * @property {(row: Row) => Child | Child[]} show Is called only for a cell that is known.
 * @property {(row: Row) => string} [exact]
 */

const PAGE_ROWS = 100;

/**
 * @param {string} name
 * @param {string} label
 * @param {Column['kind']} kind
 * @param {Column['show']} show
 * @returns {Column}
 */
function column(name, label, kind, show = (row) => String(row[name])) {
  return { name, label, kind, show };
}

/**
 * The mark of an estimate or of a bound, which only the cost of calls can be.
 * @param {Row} row
 * @param {string} name
 */
function estimateMark(row, name) {
  if (!name.startsWith('inclusive') && name !== 'callees') return '';
  return row.isBound ? '≤' : row.estimated ? '~' : '';
}

/**
 * @param {string} name
 * @param {string} label
 * @param {string} [unit] If not each row's own.
 * @returns {Column}
 */
function costColumn(name, label, unit) {
  return {
    ...column(name, label, 'figure', (row) => estimateMark(row, name) + costText(row[name], unit ?? row.unit)),
    exact: (row) => exactText(row[name], unit ?? row.unit),
  };
}

/**
 * @param {string} name
 * @param {string} label
 */
function countColumn(name, label) {
  return column(name, label, 'figure', (row) => countText(row[name]));
}

/**
 * @param {string} name
 * @param {string} label
 */
function shareColumn(name, label, kind = '') {
  return column(name, label, 'share', (row) => [
    html('span', {}, estimateMark(row, name) + percentText(row[name])),
    bar(row[name], kind),
  ]);
}

/**
 * @param {string} name
 * @param {string} label
 */
function nameColumn(name, label) {
  return column(name, label, 'main', (row) => nameSpan(row[name]));
}

/**
 * A column that no row knows is dropped.
 * @param {(Column | false)[]} columns
 * @param {Row[]} rows
 */
function knownColumns(columns, rows) {
  return columns
    .filter((each) => each !== false)
    .filter((each) => each.kind === 'main' || rows.some((row) => (row[each.name] ?? '') !== ''));
}

/**
 * @param {Column[]} columns
 * @param {Row} row
 * @param {string} [mark] A class.
 */
function gridRow(columns, row, mark) {
  return html(
    'tr',
    { class: mark || null },
    columns.map(({ name, kind, show, exact }) => {
      const known = (row[name] ?? null) !== null;
      return html(
        'td',
        { class: kind, 'data-column': name, title: known && exact?.(row) },
        known && (kind === 'main' || kind === 'share' ? html('div', {}, show(row)) : show(row)),
      );
    }),
  );
}

/**
 * @param {(Column | false)[]} wanted
 * @param {Row[]} rows
 * @param {(row: Row) => string} [markOf]
 */
function plainGrid(wanted, rows, markOf) {
  const columns = knownColumns(wanted, rows);
  return html(
    'div',
    { class: 'scroller' },
    html(
      'table',
      {},
      html(
        'thead',
        {},
        html(
          'tr',
          {},
          columns.map((each) => html('th', { class: each.kind, scope: 'col' }, each.label)),
        ),
      ),
      html(
        'tbody',
        {},
        rows.map((row) => gridRow(columns, row, markOf?.(row))),
      ),
    ),
  );
}

/**
 * The rows that are shown so far, and a button for more.
 * @template T
 * @param {T[]} rows
 * @param {string} key Of their number, in the address.
 * @returns {[T[], Child]}
 */
function paged(rows, key = 'rows', first = PAGE_ROWS) {
  const count = Math.max(Number(address[key]) || 0, first);
  const more = () => {
    remember({ [key]: count + Math.max(count, PAGE_ROWS) });
    showPage();
  };
  return [
    rows.slice(0, count),
    rows.length > count &&
      html(
        'p',
        { class: 'more' },
        button('Show more', more, { 'data-focus': `more ${key}` }),
        ` ${countText(count)} of ${countText(rows.length)}`,
      ),
  ];
}

/**
 * Numbers fall and text rises, unless the address reverses it. Unknown cells come last, and ties keep their order.
 * @param {Row[]} rows
 * @param {Column[]} columns
 */
function sortedRows(rows, columns) {
  const name = columns.find((each) => each.name === address.sort)?.name;
  if (!name) return rows;
  const sign = address.order === 'ascending' ? 1 : -1;
  return [...rows].sort(({ [name]: a }, { [name]: b }) =>
    a === b ? 0 : a === null ? 1 : b === null ? -1 : a < b ? -sign : sign,
  );
}

/**
 * @param {Table} table
 * @param {Column} sorter
 * @param {string} [sorted] The column that the table itself falls by.
 */
function sortingHead(table, { name, label, kind }, sorted) {
  const order = address.sort
    ? address.sort === name && (address.order ?? 'descending')
    : name === sorted && 'descending';
  const rises = order ? order === 'descending' : kind === 'main' || kind === 'text';
  return html(
    'th',
    { class: kind, scope: 'col', 'aria-sort': order },
    button(label, () => go({ sort: name, order: rises ? 'ascending' : null }), {
      'data-focus': `sort ${name}`,
      title: table.columns.find((each) => each.name === name)?.help,
    }),
  );
}

/**
 * @param {Table} table
 * @param {object} layout
 * @param {string} layout.noun What the rows are, in the plural.
 * @param {(Column | false)[]} layout.columns
 * @param {Row[]} [layout.rows] If not all of the table's.
 * @param {string} [layout.sorted]
 * @param {Child[]} [layout.tools] Stand beside the search box.
 * @param {(row: Row) => string} [layout.markOf]
 */
function grid(table, { noun, columns: wanted, rows = table.rows, sorted, tools = [], markOf }) {
  const columns = knownColumns(wanted, rows);
  const ordered = sortedRows(rows, columns);
  const texts = columns.filter((each) => each.kind === 'main' || each.kind === 'text').map((each) => each.name);
  const [body, count, end] = [html('tbody', {}), html('span', { class: 'count', role: 'status' }), html('div', {})];
  const update = () => {
    const matches = searchTest();
    const found = address.q ? ordered.filter((row) => matches(texts.map((name) => row[name]).join('\n'))) : ordered;
    const [shown, more] = paged(found);
    refill(
      body,
      shown.map((row) => gridRow(columns, row, markOf?.(row))),
    );
    refill(count, `${address.q ? `${countText(found.length)} of ` : ''}${countText(rows.length)} ${noun}`);
    refill(end, more, !found.length && aside(address.q ? 'Nothing matches.' : 'There are none.'));
  };
  update();
  return card(
    null,
    html('div', { class: 'tools' }, searchBox(`Search ${noun}`, update), tools, count),
    html(
      'div',
      { class: 'scroller' },
      html(
        'table',
        { class: 'grid' },
        html(
          'thead',
          {},
          html(
            'tr',
            {},
            columns.map((each) => sortingHead(table, each, sorted)),
          ),
        ),
        body,
      ),
    ),
    end,
    leftOut(table, noun),
    notesOf(table).map((note) => aside(note)),
  );
}

/**
 * A table, with a panel about its chosen row if there is one.
 * @param {Node} table
 * @param {string | undefined} title
 * @param {() => (Child | Child[])[]} content
 */
function withPanel(table, title, content) {
  if (title === undefined) return table;
  return html(
    'div',
    { class: 'split' },
    table,
    html(
      'section',
      { class: 'card panel', tabindex: -1, 'aria-label': 'Details' },
      html(
        'div',
        { class: 'panel-head' },
        html('h2', { class: 'name' }, title),
        button('×', () => go({ row: null }), { 'aria-label': 'Close', title: 'Close (Esc)' }),
      ),
      ...content(),
    ),
  );
}

/**
 * The link that chooses a row. It has the focus again when the panel closes.
 * @param {string} tab
 * @param {number} row
 * @param {string} name
 */
function rowLink(tab, row, name) {
  return link(address.tab === tab ? { row } : { tab, row }, nameSpan(name), { 'data-focus': `row ${row}` });
}
