/* Making elements. A string only ever becomes a text node or an attribute's value, and is never parsed as markup. */

/** @typedef {Node | string | null | undefined | false} Child */
/** @typedef {Record<string, string | number | boolean | null | undefined | ((event: any) => void)>} Attributes */

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes A function listens to the event of that name.
 * @param {(Child | Child[])[]} children
 */
function furnish(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') element.addEventListener(name, value);
    else if (value !== null && value !== undefined && value !== false) element.setAttribute(name, String(value));
  }
  for (const child of children.flat()) if (child) element.append(child);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {...(Child | Child[])} children
 */
function html(tag, attributes, ...children) {
  return furnish(document.createElement(tag), attributes, children);
}

/**
 * @param {string} tag
 * @param {Attributes} attributes
 * @param {...(Child | Child[])} children
 */
function svg(tag, attributes, ...children) {
  return furnish(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

/**
 * @param {Element} element
 * @param {...(Child | Child[])} children
 */
function refill(element, ...children) {
  element.replaceChildren();
  furnish(element, {}, children);
}

/**
 * @param {Child} title
 * @param {...(Child | Child[])} children
 */
function card(title, ...children) {
  return html('section', { class: 'card' }, title && html('h2', {}, title), ...children);
}

/** @param {...(Child | Child[])} children */
function aside(...children) {
  return html('p', { class: 'aside' }, ...children);
}

/**
 * @param {string} label
 * @param {() => void} click
 * @param {Attributes} attributes
 */
function button(label, click, attributes = {}) {
  return html('button', { type: 'button', 'data-focus': label, click, ...attributes }, label);
}

/**
 * Where there is no room, a name loses its end, and a path its directories.
 * @param {string} name
 */
function nameSpan(name) {
  const file = isPath(name) ? baseName(name) : '';
  if (!file) return html('span', { class: 'name', title: name }, briefName(name));
  return html(
    'span',
    { class: 'name path', title: name },
    html('span', {}, name.slice(0, -file.length)),
    html('span', {}, file),
  );
}

/**
 * A menu for a key of the address.
 * @param {string} label
 * @param {[value: string | number, text: string][]} choices
 * @param {string | number | undefined} chosen
 * @param {(value: string) => Change} changeOf
 */
function menu(label, choices, chosen, changeOf) {
  return html(
    'select',
    { 'aria-label': label, 'data-focus': label, change: (event) => go(changeOf(event.target.value)) },
    choices.map(([value, text]) => html('option', { value, selected: value === chosen }, text)),
  );
}

/**
 * @param {string} label
 * @param {boolean} pressed
 * @param {Change} change
 */
function choiceButton(label, pressed, change) {
  return button(label, () => go(change), { 'aria-pressed': String(pressed) });
}

/** @type {(() => void)[]} */
const waitingForLayout = [];

/**
 * Runs once the view that is being made is on the screen, and so can be measured.
 * @param {() => void} action
 */
function whenShown(action) {
  waitingForLayout.push(action);
}

/**
 * The paths of a build start alike, so the last step comes first.
 * @param {string} name
 * @param {string} view
 */
function rowName(name, view) {
  const cut = view === 'build' ? name.lastIndexOf(' > ', name.length - (name.endsWith('[other]') ? 11 : 0)) : -1;
  if (cut < 0) return nameSpan(name);
  return html(
    'span',
    { class: 'name', title: name },
    name.slice(cut + 3),
    html('small', {}, ` in ${name.slice(0, cut)}`),
  );
}

/**
 * @param {string} text
 * @param {string} kind
 */
function tag(text, kind = '', title = '') {
  return html('span', { class: `tag ${kind}`, title: title || null }, text);
}

/** @param {number} percent */
function bar(percent, kind = '') {
  const width = Math.min(Math.abs(percent), 100);
  return html('span', { class: `bar ${kind}` }, width > 0 && html('span', { style: `width:${width}%` }));
}

/**
 * A figure under its label.
 * @param {string} label
 * @param {Child} figure
 * @param {Child} [remark]
 */
function tile(label, figure, remark) {
  return html('div', { class: 'tile' }, html('span', {}, label), html('b', {}, figure), html('small', {}, remark));
}

/** @param {...(Child | Child[])} children */
function tiles(...children) {
  return html('div', { class: 'tiles' }, ...children);
}

/**
 * @param {string} text
 * @param {'note' | 'warning'} level
 */
function message(text, level = 'note') {
  return html('p', { class: `message ${level}` }, html('b', {}, level === 'note' ? 'Note' : 'Warning'), ' ', text);
}

/**
 * What the command line says beside a table.
 * @param {Table} table
 */
function notesOf(table) {
  return [...new Set([...table.notes, ...table.footer.split('\n')])].filter(Boolean);
}

/**
 * Says how many rows the page had no room for, and what they cost.
 * @param {Table} table
 * @param {string} rows What they are, in the plural.
 */
function leftOut(table, rows, unit = table.unit) {
  if (!table.leftOut) return null;
  const { rows: count, sum, most } = table.leftOut;
  const together = sum === null ? '' : ` Their own costs add up to ${amountText(sum, unit)}.`;
  const each = most === null ? '' : ` None is known to be over ${amountText(most, unit)}.`;
  return html(
    'p',
    { class: 'aside left-out' },
    `Left out to keep this page small: ${countText(count)} ${rows}.${together}${each} The command line has them all.`,
  );
}

/**
 * A search box for the address's `q`, whose words must all be found, in any case.
 * @param {string} label
 * @param {() => void} update
 */
function searchBox(label, update) {
  const box = html('input', {
    type: 'search',
    placeholder: `${label}  ( / )`,
    'aria-label': label,
    'data-focus': 'search',
    spellcheck: 'false',
    value: address.q,
    input: () => {
      rememberSearch(box.value);
      update();
    },
  });
  return box;
}

/** @returns {(text: string) => boolean} */
function searchTest() {
  const words = (address.q ?? '').toLowerCase().split(/\s+/).filter(Boolean);
  return (text) => words.every((word) => text.toLowerCase().includes(word));
}

/**
 * A name is found both in full and as it is shown.
 * @param {string} name
 */
function searchedName(name) {
  return `${name}\n${briefName(name)}`;
}

/**
 * An entry of a picture's legend.
 * @param {string} colour A class.
 */
function colourKey(colour, meaning = colour) {
  return html('span', { class: 'key' }, html('i', { class: colour }), meaning);
}

/**
 * Nothing, if the time is unknown.
 * @param {string} label
 * @param {number | null} milliseconds
 */
function timeTile(label, milliseconds) {
  return milliseconds !== null && tile(label, costText(milliseconds, 'ms'));
}

/**
 * An empty chart, with the lines of its vertical axis. `x` takes a share of the width, and `y` a value.
 * @param {number} width
 * @param {number} height
 * @param {number[]} range
 * @param {string} unit
 */
function chartFrame(width, height, [least, most], unit) {
  const values = [least, (least + most) / 2, most];
  const left = 12 + 6.5 * Math.max(...values.map((value) => costText(value, unit).length));
  const [right, top, bottom] = [width - 28, 10, height - 24];
  /** @param {number} share */
  const x = (share) => left + 12 + (right - left - 12) * share;
  /** @param {number} value */
  const y = (value) => bottom - ((bottom - top) * (value - least)) / (most - least);
  const frame = svg(
    'svg',
    { class: 'chart', viewBox: `0 0 ${width} ${height}`, role: 'img' },
    values.flatMap((value) => [
      svg('line', { x1: left, x2: right, y1: y(value), y2: y(value) }),
      svg('text', { x: left - 6, y: y(value) + 4, 'text-anchor': 'end' }, costText(value, unit)),
    ]),
  );
  return { frame, x, y };
}
