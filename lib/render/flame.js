/* Zooming and searching in a flame graph. The picture is complete without this. */

const NARROWEST_LABEL = 24; // pixels
const picture = document.documentElement;
const statusLine = document.getElementById('status');
const hint = statusLine.textContent;
const bars = [...document.querySelectorAll('.bar')].map((element) => {
  const [name, figures] = element.querySelector('title').textContent.split('\n');
  const [left, width, top] = ['x', 'width', 'y'].map((key) => parseFloat(element.getAttribute(key)));
  return { element, name, figures, left, width, top };
});
let zoomed = bars[0];
let resting = hint;

/** The bars under one follow it, up to the next that is as high. */
function subtreeOf(bar) {
  const start = bars.indexOf(bar);
  const end = bars.findIndex((other, at) => at > start && other.top <= bar.top);
  return bars.slice(start, end < 0 ? bars.length : end);
}

function zoomTo(target) {
  zoomed = target;
  const inside = new Set(subtreeOf(target));
  const above = new Map(bars.slice(0, bars.indexOf(target)).map((bar) => [bar.top, bar]));
  const pixels = picture.getBoundingClientRect().width / 100;
  for (const bar of bars) {
    const isAbove = bar.top < target.top && above.get(bar.top) === bar;
    const width = isAbove ? 100 : (100 * bar.width) / target.width;
    bar.element.classList.toggle('away', !isAbove && !inside.has(bar));
    bar.element.classList.toggle('above', isAbove);
    bar.element.classList.toggle('narrow', width * pixels < NARROWEST_LABEL);
    bar.element.setAttribute('x', `${isAbove ? 0 : (100 * (bar.left - target.left)) / target.width}%`);
    bar.element.setAttribute('width', `${width}%`);
  }
}

/** A match under another match is not counted again. */
function search(text) {
  let share = 0;
  let matchTop = Infinity;
  for (const bar of bars) {
    const matches = text !== '' && bar !== bars[0] && bar.name.toLowerCase().includes(text.toLowerCase());
    bar.element.classList.toggle('found', matches);
    if (bar.top <= matchTop) matchTop = Infinity;
    if (matches && matchTop === Infinity) {
      share += bar.width;
      matchTop = bar.top;
    }
  }
  resting = text ? `"${text}" is in ${share.toFixed(1)}% of what is drawn. Esc clears the search.` : hint;
  statusLine.textContent = resting;
}

const askForSearch = () => search(prompt('Find the names that contain:') ?? '');

for (const bar of bars) {
  bar.element.onclick = () => zoomTo(bar);
  bar.element.onmouseenter = () => (statusLine.textContent = `${bar.figures}: ${bar.name}`);
  bar.element.onmouseleave = () => (statusLine.textContent = resting);
}
document.getElementById('search').onclick = askForSearch;
addEventListener('keydown', (event) => {
  if (event.key === '/') {
    event.preventDefault();
    askForSearch();
  } else if (event.key === 'Escape') {
    search('');
    zoomTo(bars[0]);
  }
});
addEventListener('resize', () => zoomTo(zoomed));
picture.setAttribute('width', '100%');
picture.classList.add('live');
zoomTo(zoomed);
