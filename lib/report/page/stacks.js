/* Flame graphs: of a profile or of leaks, from either end and by thread; and of a comparison. */

/**
 * Shares are of the whole profile, as those of `profkit tree --thread` are.
 * @param {Table} table
 * @returns {Look}
 */
function stackLook(table) {
  const whole = tableOf('functions').whole ?? table.whole;
  return {
    unit: table.unit,
    colourOf: (row) => (row.id ? `warm${(row.id * 7) % 5}` : 'plain'),
    figuresOf: ({ total, parent }) => {
      const mark = parent && table.view === 'inferred' ? '~' : '';
      return `${mark}${amountText(total, table.unit)}, ${mark}${percentText(whole ? (100 * total) / whole : 0)}`;
    },
    linkOf: (row) =>
      hasTable('functions') && row.id > 0 && link({ tab: 'functions', row: row.id }, 'Callers and callees'),
  };
}

/**
 * @param {Row[]} threads
 * @param {number | undefined} chosen
 */
function threadMenu(threads, chosen) {
  const { unit } = tableOf('threads');
  /** @type {(thread: Row) => [number, string]} */
  const choiceOf = ({ id, name, tid, total }) => [
    id,
    `${name || 'thread'}${tid === null ? '' : ` (${tid})`}: ${amountText(total, unit)}`,
  ];
  return menu('Thread', [['', 'All threads'], ...threads.map(choiceOf)], chosen ?? '', (thread) => ({
    thread,
    zoom: null,
  }));
}

/** @param {Child} title */
function flameCard(title) {
  const all = tableOf('threads');
  const threads = all.rows.filter((row) => findTable('stacks', { thread: row.id }));
  const others = all.rows.length + (all.leftOut?.rows ?? 0) - threads.length;
  const thread = threads.find((row) => String(row.id) === address.thread)?.id;
  const inverted = address.invert === '1';
  const table = tableOf(inverted ? 'inverted' : 'stacks', { thread });
  const tools = [
    threads.length > 0 && threadMenu(threads, thread),
    choiceButton('Invert', inverted, { invert: inverted ? null : 1, zoom: null }),
  ];
  return card(
    title,
    icicle(growTree(table, 'total').zoomed, { ...stackLook(table), tools }),
    inverted && aside('Inverted: the top row is where the cost arose, and below each function are its callers.'),
    table.footer && aside(table.footer),
    others > 0 && aside(`The menu leaves out ${counted(others, 'cheaper thread')}; make the report with --thread.`),
    leftOut(table, 'frames'),
  );
}

function flameTab() {
  return [tableOf('stacks').notes.map((note) => message(note)), flameCard(null)];
}

/** @param {string} title */
function flameSummary(title) {
  const table = tableOf('stacks');
  return (
    table.rows.length > 0 &&
    card(
      title,
      smallIcicle(growTree(table, 'total').root, stackLook(table), 'flame'),
      table.view === 'inferred' && aside('~ These stacks are inferred from pairs of caller and callee.'),
      moreLink('flame', 'All stacks'),
    )
  );
}

/** The stronger colour is for a change of a quarter or more. */
function changedTree() {
  const table = tableOf('changed_stacks');
  const [all, ...rows] = table.rows;
  const side = address.side === 'old' ? 'old' : 'new';
  /** @type {Look} */
  const look = {
    unit: table.unit,
    colourOf: (row) =>
      isRealChange(row) ? `${verdictOf(row)}${Math.abs(row.change) >= row.old / 4 ? ' much' : ''}` : 'other',
    figuresOf: ({ row }) =>
      `${costText(row.old, table.unit)} → ${amountText(row.new, table.unit)}, ` +
      (row.old ? changeText((100 * row.change) / row.old) : 'new') +
      (verdictOf(row) === 'noise' ? ', noise' : ''),
    tools: [
      choiceButton('Old widths', side === 'old', { side: 'old' }),
      choiceButton('New widths', side === 'new', { side: null }),
    ],
  };
  const legend = aside(
    colourKey('grew much', 'grew'),
    colourKey('shrank much', 'shrank'),
    colourKey('other', 'same, or noise'),
    `Widths are of the ${side} side.`,
  );
  return { table, look, legend, ...growTree({ ...table, rows }, side, all) };
}

function changedFlameTab() {
  const { table, look, legend, zoomed } = changedTree();
  return [
    [...new Set(table.notes)].map((note) => message(note)),
    card(null, icicle(zoomed, look), legend, leftOut(table, 'frames')),
  ];
}

function changedFlameSummary() {
  const { look, legend, root } = changedTree();
  return card('Stacks, coloured by change', smallIcicle(root, look, 'flame'), legend, moreLink('flame', 'All stacks'));
}
