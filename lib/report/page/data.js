/* The tables that table.c writes. All the scripts share one scope, and main.js, the last, starts the page. */

/**
 * A row of a view, by the names of its columns. An unknown cell is null. `at` is its place in the table.
 * @typedef {Record<string, any>} Row
 */

/**
 * @typedef {object} PackedTable
 * @property {string} key
 * @property {string} [event] The event that it is of, if it is of one.
 * @property {number} [thread] The thread that it is of, if it is of one.
 * @property {string[]} notes
 * @property {string} [missing] Why there is no such table, in which case nothing below is given.
 * @property {string} view
 * @property {string} heading
 * @property {string} footer
 * @property {string} unit
 * @property {number | null} whole
 * @property {{rows: number, sum: number | null, most: number | null}} [leftOut]
 * @property {{name: string, text: boolean, help: string}[]} columns
 * @property {(number | null)[][]} rows A text is its number in `strings`, from 1.
 */

/** @typedef {Omit<PackedTable, 'rows'> & {rows: Row[]}} Table */

/**
 * @type {{version: string, context: number, svg: string, warnings: string[], events: string[],
 *         tables: PackedTable[], strings: string[], briefs: [number, string][]}}
 */
const report = JSON.parse(document.getElementById('report')?.textContent ?? '');

/** The event that the page opens on, and that the graph is of. */
const firstEvent = report.tables.find((table) => table.event !== undefined)?.event;

const briefNames = new Map(report.briefs.map(([number, brief]) => [report.strings[number - 1], brief]));

/** @type {Map<PackedTable, Table>} */
const unpacked = new Map();

/** @typedef {{event?: string, thread?: number}} Scope By default the present event, and all threads. */

function presentEvent() {
  return address.event ?? firstEvent;
}

/**
 * @param {string} key
 * @param {Scope} scope
 */
function findTable(key, { event = presentEvent(), thread } = {}) {
  return report.tables.find(
    (table) => table.key === key && (table.event ?? event) === event && table.thread === thread,
  );
}

/** @param {string} key */
function hasTable(key) {
  const packed = findTable(key);
  return packed !== undefined && packed.missing === undefined;
}

/**
 * A table without rows if there is none.
 * @param {string} key
 * @param {Scope} [scope]
 * @returns {Table}
 */
function tableOf(key, scope) {
  const packed = findTable(key, scope);
  if (!packed || packed.missing !== undefined) {
    const blank = { key, notes: [], view: '', heading: '', footer: '', unit: '', whole: null, columns: [] };
    return { ...blank, ...packed, rows: [] };
  }
  const table = unpacked.get(packed) ?? { ...packed, rows: packed.rows.map((cells, at) => unpack(packed, cells, at)) };
  unpacked.set(packed, table);
  return table;
}

/**
 * @param {PackedTable} table
 * @param {(number | null)[]} cells
 * @param {number} at
 */
function unpack(table, cells, at) {
  /** @type {Row} */
  const row = { at };
  for (let i = 0; i < cells.length; i++) {
    const cell = cells[i];
    row[table.columns[i].name] = table.columns[i].text && cell !== null ? report.strings[cell - 1] : cell;
  }
  return row;
}

/**
 * Groups in the order of their first rows.
 * @param {Row[]} rows
 * @param {(row: Row) => string} keyOf
 */
function groupRows(rows, keyOf) {
  /** @type {Map<string, Row[]>} */
  const groups = new Map();
  for (const row of rows) {
    const key = keyOf(row);
    const group = groups.get(key) ?? [];
    group.push(row);
    groups.set(key, group);
  }
  return groups;
}

/**
 * The largest size in a column, or 0.
 * @param {Row[]} rows
 * @param {string} column
 */
function largest(rows, column) {
  return rows.reduce((most, row) => Math.max(most, Math.abs(row[column] ?? 0)), 0);
}

/**
 * The sum of a column; null if no row knows it.
 * @param {Row[]} rows
 * @param {string} column
 * @returns {number | null}
 */
function sumOf(rows, column) {
  return rows.some((row) => row[column] !== null) ? rows.reduce((sum, row) => sum + row[column], 0) : null;
}
