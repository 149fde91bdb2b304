/* The frame of the page: its tabs, the choice of event and theme, and the keys that work everywhere. */

/** @typedef {{key: string, label: string, show: () => (Child | Child[])[]}} Tab */

/**
 * A tab stays if any event has its table, or has a reason for lacking it; it then gives that reason.
 * @param {string} key
 * @param {string} label
 * @param {string} table
 * @param {Tab['show']} show
 * @returns {Tab | false}
 */
function tabOf(key, label, table, show) {
  const reason = () => [message(findTable(table)?.missing ?? `There is nothing here for ${presentEvent()}.`)];
  return report.tables.some((each) => each.key === table) && { key, label, show: hasTable(table) ? show : reason };
}

/** @returns {Tab[]} */
function presentTabs() {
  const ofProfile = findTable('functions') !== undefined;
  /** @type {(Tab | false)[]} */
  const tabs = [
    { key: 'overview', label: 'Overview', show: overviewTab },
    tabOf('changes', findTable('inclusive') ? 'Self changes' : 'Changes', 'changes', () => changesTab('changes')),
    tabOf('inclusive', 'Inclusive changes', 'inclusive', () => changesTab('inclusive')),
    tabOf('heap', 'Heap', 'heap', heapTab),
    tabOf('functions', 'Functions', 'functions', functionsTab),
    tabOf('timeline', 'Timeline', 'timeline', timelineTab),
    tabOf('build', 'Tree', 'build', buildTab),
    tabOf('tasks', 'Tasks', 'tasks', tasksTab),
    tabOf('phases', 'Phases', 'phases', phasesTab),
    tabOf('passes', 'Passes', 'passes', passesTab),
    hasTable('details') && tabOf('details', 'Headers and templates', 'details', tracesTab),
    tabOf('records', 'Records', 'records', recordsTab),
    tabOf('files', 'Files', 'files', filesTab),
    (ofProfile || report.svg !== '') && { key: 'graph', label: ofProfile ? 'Call graph' : 'Graph', show: graphTab },
    tabOf('flame', ofProfile ? 'Flame graph' : 'Leak stacks', 'stacks', flameTab),
    tabOf('flame', 'Flame graph', 'changed_stacks', changedFlameTab),
    tabOf('trend', 'Trend', 'totals', trendTab),
  ];
  return tabs.filter((tab) => tab !== false);
}

function inputsTitle() {
  const inputs = [...new Set(tableOf('inputs').rows.map((row) => baseName(row.input)))];
  return inputs.length > 2 ? `${inputs[0]} and ${countText(inputs.length - 1)} more` : inputs.join(', ');
}

function eventChoice() {
  const events = report.events.filter((event) => report.tables.some((table) => table.event === event));
  const changeOf = (/** @type {string} */ event) => ({ event, zoom: null, camera: null });
  return (
    events.length > 1 &&
    html(
      'label',
      {},
      'Event ',
      menu(
        'Event',
        events.map((event) => [event, event]),
        presentEvent(),
        changeOf,
      ),
    )
  );
}

const systemIsDark = matchMedia('(prefers-color-scheme: dark)');

function themeButton() {
  const dark = address.theme ? address.theme === 'dark' : systemIsDark.matches;
  document.documentElement.dataset.theme = dark ? 'dark' : 'light';
  return button(
    dark ? 'Light' : 'Dark',
    () => chooseTheme(dark === systemIsDark.matches ? (dark ? 'light' : 'dark') : null),
    { 'data-focus': 'theme', 'aria-label': `Use the ${dark ? 'light' : 'dark'} theme` },
  );
}

/**
 * @param {string} name
 * @returns {boolean} Whether there is such an element.
 */
function focusOn(name, preventScroll = true) {
  const element = document.querySelector(`[data-focus="${CSS.escape(name)}"]`);
  if (element instanceof HTMLElement || element instanceof SVGElement) element.focus({ preventScroll });
  return element !== null;
}

/** @type {typeof address} */
let shownAddress = {};

/**
 * Every element is new, so the focus goes to the panel that opened, or else back to where it was.
 * @param {string} focused
 * @param {HTMLElement} main
 */
function restoreFocus(focused, main) {
  const panel = main.querySelector('.panel');
  const moved = address.tab !== shownAddress.tab;
  const closed = !moved && !panel && shownAddress.row;
  if (moved) scrollTo(0, 0);
  if (panel instanceof HTMLElement && (moved || address.row !== shownAddress.row)) {
    main.querySelector('tr.chosen')?.scrollIntoView({ block: 'nearest' });
    panel.focus({ preventScroll: true });
  } else if (!(closed && focusOn(`row ${closed}`, false)) && !focusOn(focused) && (focused || closed)) {
    main.focus({ preventScroll: true });
  }
}

function showPage() {
  const [header, main, footer] = /** @type {HTMLElement[]} */ ([...document.body.children]);
  const focused =
    document.activeElement?.getAttribute('data-focus') ?? (main.contains(document.activeElement) ? 'main' : '');
  const panelScroll = address.row === shownAddress.row ? main.querySelector('.panel')?.scrollTop : 0;
  const tabs = presentTabs();
  const shown = tabs.find((tab) => tab.key === address.tab) ?? tabs[0];
  const warnings = new Set(report.warnings).size;
  document.title = `${inputsTitle()} · ${shown.label} · profkit`;
  refill(
    header,
    html(
      'div',
      { class: 'masthead' },
      html('b', { class: 'brand' }, 'profkit'),
      html('span', { class: 'name' }, inputsTitle()),
      warnings > 0 && link({ tab: 'overview' }, tag(counted(warnings, 'warning'), 'error')),
      html('span', { class: 'settings' }, eventChoice(), themeButton()),
    ),
    html(
      'nav',
      { 'aria-label': 'Views' },
      tabs.map((tab) =>
        link({ tab: tab.key }, tab.label, { 'aria-current': tab === shown && 'page', 'data-focus': `tab ${tab.key}` }),
      ),
    ),
  );
  main.replaceChildren(furnish(html('div', { class: 'view' }), {}, shown.show()));
  refill(footer, `Written by profkit ${report.version}. This page loads nothing and sends nothing.`);
  for (const action of waitingForLayout.splice(0)) action();
  main.querySelector('.panel')?.scrollTo(0, panelScroll ?? 0);
  restoreFocus(focused, main);
  shownAddress = address;
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const isTyping = event.target instanceof HTMLInputElement;
  if (event.key === '/' && !isTyping && focusOn('search', false)) event.preventDefault();
  if (event.key === 'Escape' && address.row) {
    event.preventDefault(); // which would empty the search too
    go({ row: null });
  }
}

let shownWidth = innerWidth;

/** Pictures are drawn for a width. A phone's height changes as its keyboard comes and goes, which must not redraw. */
function onResize() {
  if (innerWidth !== shownWidth && document.querySelector('.lanes, .chart')) showPage();
  shownWidth = innerWidth;
}

addEventListener('popstate', followHistory);
addEventListener('keydown', onKey);
addEventListener('resize', onResize);
systemIsDark.addEventListener('change', showPage);
readAddress();
showPage();
