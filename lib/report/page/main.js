/* The frame of the page: its tabs, the choice of event and theme, and the keys that work everywhere. */

/** @typedef {{key: string, label: string, show: () => (Child | Child[])[]}} Tab */

/** @returns {Tab[]} */
function presentTabs() {
  const ofProfile = hasTable('functions');
  /** @type {[string, string, boolean, Tab['show']][]} */
  const tabs = [
    ['overview', 'Overview', true, overviewTab],
    ['changes', hasTable('inclusive') ? 'Self changes' : 'Changes', hasTable('changes'), () => changesTab('changes')],
    ['inclusive', 'Inclusive changes', hasTable('inclusive'), () => changesTab('inclusive')],
    ['functions', 'Functions', ofProfile, functionsTab],
    ['build', 'Tree', hasTable('build'), buildTab],
    ['tasks', 'Tasks', hasTable('tasks'), tasksTab],
    ['phases', 'Phases', hasTable('phases'), phasesTab],
    ['passes', 'Passes', hasTable('passes'), passesTab],
    ['details', 'Headers and templates', hasTable('details'), detailsTab],
    ['records', 'Records', hasTable('records'), recordsTab],
    ['files', 'Files', hasTable('files'), filesTab],
    ['graph', ofProfile ? 'Call graph' : 'Graph', report.svg !== '', graphTab],
    ['flame', ofProfile ? 'Flame graph' : 'Leak stacks', tableOf('stacks').rows.length > 0, flameTab],
    ['trend', 'Trend', hasTable('totals'), trendTab],
  ];
  return tabs.filter(([, , present]) => present).map(([key, label, , show]) => ({ key, label, show }));
}

function inputsTitle() {
  const inputs = [...new Set(tableOf('inputs').rows.map((row) => baseName(row.input)))];
  return inputs.length > 2 ? `${inputs[0]} and ${countText(inputs.length - 1)} more` : inputs.join(', ');
}

function eventChoice() {
  const events = report.events.filter((event) => report.tables.some((table) => table.event === event));
  return (
    events.length > 1 &&
    html(
      'label',
      {},
      'Event ',
      html(
        'select',
        {
          'data-focus': 'event',
          change: (event) => go({ event: event.target.value, zoom: null }),
        },
        events.map((event) =>
          html('option', { value: event, selected: event === (address.event ?? firstEvent) }, event),
        ),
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
    () => {
      remember({ theme: dark === systemIsDark.matches ? (dark ? 'light' : 'dark') : null });
      showPage();
    },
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
  if (moved) scrollTo(0, 0);
  if (panel instanceof HTMLElement && (moved || address.row !== shownAddress.row)) {
    panel.focus({ preventScroll: getComputedStyle(panel).position === 'sticky' });
  } else if (moved && address.tab === 'records' && address.open) {
    focusOn(`record ${address.open}`, false);
  } else if (!focusOn(!moved && !panel && shownAddress.row ? `row ${shownAddress.row}` : focused) && focused) {
    main.focus({ preventScroll: true });
  }
}

function showPage() {
  const [header, main, footer] = /** @type {HTMLElement[]} */ ([...document.body.children]);
  const focused = document.activeElement?.getAttribute('data-focus') ?? '';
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
  main.querySelector('.panel')?.scrollTo(0, panelScroll ?? 0);
  restoreFocus(focused, main);
  shownAddress = address;
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target instanceof HTMLInputElement) return;
  if (event.key === '/' && focusOn('search', false)) event.preventDefault();
  if (event.key === 'Escape' && address.row) go({ row: null });
}

function followAddress() {
  readAddress();
  showPage();
}

addEventListener('popstate', followAddress);
addEventListener('keydown', onKey);
systemIsDark.addEventListener('change', showPage);
followAddress();
