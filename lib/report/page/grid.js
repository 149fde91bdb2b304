/* Rows as a table: plain, or with sorting, search and paging. */

/**
 * @typedef {object} Column
 * @property {string} name The view's column.
 * @property {string} label
 * @property {'figure' | 'share' | 'text' | 'main'} kind The main column takes the width that is left.
 * @property {(row: Row) => Child | Child[]} show Is called only for a cell that is known.
 * @property {(row: Row) => string} [exact]
 * @property {boolean} [minor] It is not drawn in half the width, unless the rows are sorted by it.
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
 * @param {string} name
 * @param {string} label
 */
function fileColumn(name, label) {
  return column(name, label, 'text', (row) => html('span', { title: row[name] }, baseName(row[name])));
}

/**
 * @param {Column} wide
 * @returns {Column}
 */
function minor(wide) {
  return { ...wide, minor: true };
}

/** @param {Column} each */
function columnClass(each) {
  return each.minor && each.name !== address.sort ? `${each.kind} minor` : each.kind;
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
    columns.map((each) => {
      const { name, label, kind, show, exact } = each;
      const known = (row[name] ?? null) !== null;
      return html(
        'td',
        { class: columnClass(each), 'data-column': name, 'data-label': label, title: known && exact?.(row) },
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
          columns.map((each) => html('th', { class: columnClass(each), scope: 'col' }, each.label)),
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
function sortingHead(table, sorter, sorted) {
  const { name, label, kind } = sorter;
  const order = address.sort
    ? address.sort === name && (address.order ?? 'descending')
    : name === sorted && 'descending';
  const rises = order ? order === 'descending' : kind === 'main' || kind === 'text';
  return html(
    'th',
    { class: columnClass(sorter), scope: 'col', 'aria-sort': order },
    button(label, () => go({ sort: name, order: rises ? 'ascending' : null }), {
      'data-focus': `sort ${name}`,
      title: table.columns.find((each) => each.name === name)?.help,
    }),
  );
}

/** @type {WeakMap<Row, string>} */
const searchedTexts = new WeakMap();

/**
 * The words that a row shows, and the full names behind them.
 * @param {Column[]} columns
 * @param {Row} row
 */
function searchedText(columns, row) {
  const text =
    searchedTexts.get(row) ??
    columns
      .filter(({ name, kind }) => (kind === 'main' || kind === 'text') && (row[name] ?? null) !== null)
      .flatMap(({ name, show }) => [typeof row[name] === 'string' && row[name], show(row)].flat())
      .map((part) => (part instanceof Node ? part.textContent : part || ''))
      .join('\n');
  searchedTexts.set(row, text);
  return text;
}

/** @param {KeyboardEvent} event */
function moveBetweenRows(event) {
  const row = event.target instanceof Element ? event.target.closest('tr') : null;
  const next = { ArrowDown: row?.nextElementSibling, ArrowUp: row?.previousElementSibling }[event.key];
  if (!next?.querySelector('a')) return;
  event.preventDefault();
  next.querySelector('a')?.focus();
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
 * @param {Row} [layout.chosen] It is drawn even if it lies past the rows that are shown so far.
 * @param {(row: Row) => string} [layout.hiddenTextOf] What is searched besides the columns.
 * @param {(found: Row[]) => void} [layout.onFound] Hears which rows the search leaves.
 */
function grid(
  table,
  { noun, columns: wanted, rows = table.rows, sorted, tools = [], markOf, chosen, hiddenTextOf, onFound },
) {
  const columns = knownColumns(wanted, rows);
  const ordered = sortedRows(rows, columns);
  const body = html('tbody', { keydown: moveBetweenRows });
  const [count, end] = [html('span', { class: 'count', role: 'status' }), html('div', {})];
  const update = () => {
    const matches = searchTest();
    const found = address.q
      ? ordered.filter((row) => matches(`${searchedText(columns, row)}\n${hiddenTextOf?.(row) ?? ''}`))
      : ordered;
    const [shown, more] = paged(found);
    const isLate = chosen !== undefined && found.includes(chosen) && !shown.includes(chosen);
    refill(
      body,
      shown.map((row) => gridRow(columns, row, row === chosen ? 'chosen' : markOf?.(row))),
      isLate && gridRow(columns, chosen, 'chosen after-gap'),
    );
    // The details are then a Tab away, and the arrows reach the other rows.
    if (chosen) for (const other of body.querySelectorAll('tr:not(.chosen) a')) other.setAttribute('tabindex', '-1');
    refill(count, `${address.q ? `${countText(found.length)} of ` : ''}${counted(rows.length, singular(noun), noun)}`);
    refill(end, more, !found.length && aside(address.q ? 'Nothing matches.' : 'There are none.'));
    onFound?.(found);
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
      { class: 'card panel', tabindex: -1, 'data-focus': 'panel', 'aria-label': 'Details' },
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
 * The row that the address chooses by its place.
 * @param {Row[]} rows
 * @returns {Row | undefined}
 */
function chosenRow(rows) {
  return rows.find((row) => String(row.at) === address.row);
}

/**
 * The link that chooses a row. It has the focus again when the panel closes.
 * @param {string} tab
 * @param {number} row
 * @param {string | Node} name
 */
function rowLink(tab, row, name) {
  return link(address.tab === tab ? { row } : { tab, row }, typeof name === 'string' ? nameSpan(name) : name, {
    'data-focus': `row ${row}`,
  });
}
