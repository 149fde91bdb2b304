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
 * @param {Table} table Each row has the `id` of its `parent`, or else they are in order and have a `depth`.
 * @param {string} total
 * @param {Row} [all] The root's figures, if it has more than the table's whole.
 */
function growTree(table, total, all = { [total]: table.whole ?? 0 }) {
  /** @type {Branch} */
  const root = { row: { ...all, at: -1, name: 'all', percent: 100 }, total: all[total], parent: null, children: [] };
  /** @type {Branch[]} */
  const branches = table.rows.map((row) => ({ row, total: row[total], parent: null, children: [] }));
  const byId = new Map(branches.map((branch) => [branch.row.id, branch]));
  const path = [root];
  for (const branch of branches) {
    const { parent, depth } = branch.row;
    // A parent that is cheaper than its child, as with threads, may have been left out of the page.
    branch.parent = (parent === undefined ? path[depth] : depth === 0 || !parent ? root : byId.get(parent)) ?? null;
    branch.parent?.children.push(branch);
    if (parent === undefined) path.splice(depth + 1, Infinity, branch);
  }
  for (const branch of [root, ...branches]) branch.children.sort((a, b) => b.total - a.total);
  return { root, branches, zoomed: branches.find(({ row }) => String(row.at) === address.zoom) ?? root };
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
 * @typedef {object} Look
 * @property {string} unit
 * @property {(row: Row) => string} colourOf A class.
 * @property {(branch: Branch) => string} figuresOf
 * @property {(row: Row) => Child} [linkOf] Leads to more about the row that is zoomed to.
 * @property {Child[]} [tools] Stand beside the search box.
 */

/**
 * @param {Branch} zoomed
 * @param {Look} look
 * @param {(branch: Branch) => void} choose
 * @param {number} depths How many rows of bars there is room for.
 */
function drawBars(zoomed, { colourOf, figuresOf }, choose, depths = Infinity) {
  /** @type {Map<Branch, HTMLElement>} */
  const drawn = new Map();
  const status = html('p', { class: 'pointed' });
  /** @param {Branch} branch */
  const describe = (branch) => refill(status, html('b', {}, figuresOf(branch)), nameSpan(branch.row.name));
  const all = layBars(zoomed);
  // Without room for all, the outer frames that every stack shares go first.
  const shared = all.findIndex((bar) => bar.width < 98);
  const first = Math.max(0, Math.min(all[all.length - 1].depth + 1 - depths, (all[shared]?.depth ?? Infinity) - 1));
  const bars = all.filter(({ depth }) => depth >= first && depth < first + depths);
  for (const { branch, depth, left, width, above } of bars) {
    const { row } = branch;
    const isStop = first ? branch === bars[0].branch : branch === zoomed;
    drawn.set(
      branch,
      html(
        'button',
        {
          class: `frame ${row.at < 0 ? 'plain' : colourOf(row)}${above ? ' above' : ''}`,
          style: `left:${left}%;width:${width}%;top:${(depth - first) * BAR_HEIGHT}px`,
          title: `${row.name}\n${figuresOf(branch)}`,
          tabindex: isStop ? 0 : -1,
          'data-focus': isStop && 'zoomed',
          click: () => choose(branch),
          pointermove: () => describe(branch),
          focus: () => describe(branch),
          keydown: (/** @type {KeyboardEvent} */ event) => {
            if (event.key === 'Escape' && zoomed.parent) choose(zoomed.parent);
            if (!event.key.startsWith('Arrow') || event.altKey) return;
            event.preventDefault();
            barInDirection(branch, event.key, drawn)?.focus();
          },
        },
        width > 2 && html('span', {}, barLabel(row.name)),
      ),
    );
  }
  describe(zoomed);
  const height = (bars[bars.length - 1].depth - first + 1) * BAR_HEIGHT;
  return { drawn, parts: [status, html('div', { class: 'icicle', style: `height:${height}px` }, [...drawn.values()])] };
}

/** @param {string} name */
function barLabel(name) {
  return isPath(name) ? baseName(name) : briefName(name);
}

/**
 * The cost that lies under a matching name, of which each part counts once.
 * @param {Branch} top
 * @param {(branch: Branch) => boolean} matches
 */
function matchingCost(top, matches) {
  let sum = 0;
  const waiting = [top];
  for (const branch of waiting) {
    if (branch.parent && matches(branch)) sum += branch.total;
    else for (const child of branch.children) waiting.push(child);
  }
  return sum;
}

/**
 * @param {Branch} zoomed
 * @param {Look} look
 */
function icicle(zoomed, look) {
  const { drawn, parts } = drawBars(zoomed, look, (branch) => zoomTo(branch));
  const count = html('span', { class: 'count', role: 'status' });
  const highlight = () => {
    const test = searchTest();
    /** @param {Branch} branch */
    const matches = (branch) => test(searchedName(branch.row.name));
    for (const [branch, element] of drawn) element.classList.toggle('unmatched', !matches(branch));
    const cost = address.q ? matchingCost(zoomed, matches) : 0;
    const found = cost
      ? `The matches in this picture hold ${amountText(cost, look.unit)}`
      : 'Nothing in this picture matches';
    refill(count, address.q ? found : 'Click to zoom, or use the arrows, Enter and Esc');
  };
  highlight();
  return [
    html(
      'div',
      { class: 'tools' },
      searchBox('Highlight', highlight),
      look.tools,
      zoomed.parent ? [button('Show all', () => go({ zoom: null })), look.linkOf?.(zoomed.row)] : null,
      count,
    ),
    ...parts,
  ];
}

/**
 * The top of a tree, for the overview. A bar leads to its place in the tab.
 * @param {Branch} root
 * @param {Look} look
 * @param {string} tab
 */
function smallIcicle(root, look, tab) {
  return drawBars(root, look, (branch) => zoomTo(branch, { tab }), SUMMARY_ROWS).parts;
}

/**
 * @param {Branch} branch
 * @param {Change} [change]
 */
function zoomTo(branch, change) {
  go({ ...change, zoom: branch.parent && branch.row.at, rows: null });
  focusOn('zoomed');
}
