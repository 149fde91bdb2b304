/* All the state of the view is in the address's fragment, so that a link restores it and Back undoes a step. */

/** @typedef {Record<string, string | number | null | undefined>} Change A null or empty value takes its key away. */

/** @type {Record<string, string | undefined>} */
let address = {};
let themeWasChosen = false;

function readAddress() {
  address = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  if (!report.tables.some((table) => table.event === address.event)) delete address.event;
}

/**
 * A tab starts afresh, but for the event and the theme.
 * @param {Change} change
 */
function fragmentAfter(change) {
  const kept = 'tab' in change ? { event: address.event, theme: address.theme } : address;
  const fragment = new URLSearchParams();
  for (const [key, value] of Object.entries({ ...kept, ...change })) {
    if (value !== null && value !== undefined && value !== '') fragment.set(key, String(value));
  }
  return `#${fragment}`;
}

/**
 * Notes a change that the caller shows itself, and that is no step for Back.
 * @param {Change} change
 */
function remember(change) {
  history.replaceState(history.state, '', fragmentAfter(change));
  readAddress();
}

/** @param {Change} change */
function go(change) {
  history.pushState(null, '', fragmentAfter(change));
  readAddress();
  showPage();
}

/**
 * All the keys of one search are one step for Back.
 * @param {string} words
 */
function rememberSearch(words) {
  const fragment = fragmentAfter({ q: words, rows: null });
  if (history.state === 'search') history.replaceState('search', '', fragment);
  else history.pushState('search', '', fragment);
  readAddress();
}

/** After Back or Forward. The theme is no step, so the one that was last chosen stays. */
function followHistory() {
  const { theme } = address;
  readAddress();
  if (theme !== address.theme && (themeWasChosen || !address.theme)) remember({ theme });
  showPage();
}

/** @param {string | null} theme Null for the system's. */
function chooseTheme(theme) {
  themeWasChosen = true;
  remember({ theme });
  showPage();
}

/**
 * @param {Change} change
 * @param {Child | Child[]} content
 * @param {Attributes} attributes
 */
function link(change, content, attributes = {}) {
  /** @param {MouseEvent} event */
  const click = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(change);
  };
  return html('a', { href: fragmentAfter(change), click, ...attributes }, content);
}

/**
 * The numbers that a key lists.
 * @param {string} key
 */
function listed(key) {
  return new Set((address[key] ?? '').split('.').filter(Boolean).map(Number));
}

/**
 * @param {string} key
 * @param {number} number
 * @returns {Change}
 */
function toggled(key, number) {
  const numbers = listed(key);
  if (!numbers.delete(number)) numbers.add(number);
  return { [key]: [...numbers].join('.') };
}
