/* A tree of costs as nested bars, to zoom into: the flame graph and the build's icicle. */

/**
 * @typedef {object} Branch
 * @property {Row} row
 * @property {number} total
 * @property {Branch | null} parent
 * @property {Branch[]} children Costliest first.
 */

const BAR_HEIGHT = 23;
const NARROWEST_BAR = 0.12; // per cent of the width

/**
 * The root stands for the whole. The others are in `branches`, by their rows' places.
 * @param {Table} table Parents first, each with its depth.
 * @param {string} total
 */
function growTree(table, total) {
  /** @type {Branch} */
  const root = { row: { at: -1, name: 'all', percent: 100 }, total: table.whole ?? 0, parent: null, children: [] };
  const path = [root];
  const branches = table.rows.map((row) => {
    const parent = path[row.depth] ?? root;
    /** @type {Branch} */
    const branch = { row, total: row[total], parent, children: [] };
    // A parent that is cheaper than its child, as with threads, may have been left out of the page.
    if (row.depth && row.parent !== undefined && row.parent !== parent.row.id) return branch;
    parent.children.push(branch);
    path.splice(row.depth + 1, Infinity, branch);
    return branch;
  });
  for (const branch of [root, ...branches]) branch.children.sort((a, b) => b.total - a.total);
  return { root, branches, zoomed: branches[Number(address.zoom)] ?? root };
}

/**
 * @param {Branch} zoomed
 * @returns {{branch: Branch, depth: number, left: number, width: number, above?: boolean}[]}
 */
function layBars(zoomed) {
  const above = [];
  for (let branch = zoomed.parent; branch; branch = branch.parent) above.unshift(branch);
  const bars = [{ branch: zoomed, depth: above.length, left: 0, width: 100 }];
  for (const { branch, depth, left, width } of bars) {
    // Children that ran on several threads can exceed their parent.
    const scale =
      width /
      Math.max(
        branch.total,
        branch.children.reduce((sum, child) => sum + child.total, 0),
      );
    let edge = left;
    for (const child of branch.children) {
      if (!(child.total * scale >= NARROWEST_BAR)) break;
      bars.push({ branch: child, depth: depth + 1, left: edge, width: child.total * scale });
      edge += child.total * scale;
    }
  }
  return [...above.map((branch, depth) => ({ branch, depth, left: 0, width: 100, above: true })), ...bars];
}

/**
 * @param {Branch} branch
 * @param {string} key
 * @param {Map<Branch, HTMLElement>} drawn
 */
function barInDirection(branch, key, drawn) {
  const siblings = branch.parent?.children ?? [];
  const next =
    key === 'ArrowUp'
      ? branch.parent
      : key === 'ArrowDown'
        ? branch.children.find((child) => drawn.has(child))
        : siblings[siblings.indexOf(branch) + (key === 'ArrowLeft' ? -1 : 1)];
  return next ? drawn.get(next) : undefined;
}

/**
 * @param {Branch} zoomed
 * @param {object} look
 * @param {string} look.unit
 * @param {(row: Row) => string} look.colourOf A class.
 * @param {(row: Row) => Child} look.linkOf Leads to more about the row that is zoomed to.
 */
function icicle(zoomed, { unit, colourOf, linkOf }) {
  /** @type {Map<Branch, HTMLElement>} */
  const drawn = new Map();
  const status = html('p', { class: 'pointed' });
  /** @param {Branch} branch */
  const figuresOf = ({ row, total }) => {
    const mark = row.estimated ? '~' : '';
    return `${mark}${amountText(total, unit)}, ${mark}${percentText(row.percent ?? 0)}`;
  };
  /** @param {Branch} branch */
  const describe = (branch) => refill(status, html('b', {}, figuresOf(branch)), nameSpan(branch.row.name));
  const bars = layBars(zoomed);
  for (const { branch, depth, left, width, above } of bars) {
    const { row } = branch;
    drawn.set(
      branch,
      html(
        'button',
        {
          class: `frame ${row.at < 0 ? 'plain' : colourOf(row)}${above ? ' above' : ''}`,
          style: `left:${left}%;width:${width}%;top:${depth * BAR_HEIGHT}px`,
          title: `${row.name}\n${figuresOf(branch)}`,
          tabindex: branch === zoomed ? 0 : -1,
          'data-focus': branch === zoomed && 'zoomed',
          click: () => zoomTo(branch),
          pointermove: () => describe(branch),
          focus: () => describe(branch),
          keydown: (/** @type {KeyboardEvent} */ event) => {
            if (event.key === 'Escape' && zoomed.parent) zoomTo(zoomed.parent);
            if (!event.key.startsWith('Arrow') || event.altKey) return;
            event.preventDefault();
            barInDirection(branch, event.key, drawn)?.focus();
          },
        },
        width > 2 && html('span', {}, briefName(row.name)),
      ),
    );
  }
  const highlight = () => {
    const matches = searchTest();
    for (const [branch, element] of drawn) element.classList.toggle('unmatched', !matches(branch.row.name));
  };
  highlight();
  describe(zoomed);
  return [
    html(
      'div',
      { class: 'tools' },
      searchBox('Highlight', highlight),
      zoomed.parent ? [button('Show all', () => go({ zoom: null })), linkOf(zoomed.row)] : null,
      html('span', { class: 'count' }, 'Click to zoom, or use the arrows, Enter and Esc'),
    ),
    status,
    html('div', { class: 'icicle', style: `height:${(bars[bars.length - 1].depth + 1) * BAR_HEIGHT}px` }, [
      ...drawn.values(),
    ]),
  ];
}

/** @param {Branch} branch */
function zoomTo(branch) {
  go({ zoom: branch.parent && branch.row.at, rows: null });
  focusOn('zoomed');
}

function flameTab() {
  const table = tableOf('stacks');
  const ofFunctions = hasTable('functions');
  /** @param {Row} row */
  const colourOf = (row) => (row.id ? `warm${(row.id * 7) % 5}` : 'plain');
  /** @param {Row} row */
  const linkOf = (row) => ofFunctions && row.id > 0 && link({ tab: 'functions', row: row.id }, 'Callers and callees');
  return [
    notesOf(table).map((note) => message(note)),
    card(
      null,
      icicle(growTree(table, 'total').zoomed, { unit: table.unit, colourOf, linkOf }),
      leftOut(table, 'frames'),
    ),
  ];
}
