/* The graph, to pan and zoom: the picture that Graphviz drew or, for another event, that of layout.js. */

const LEGIBLE_SCALE = 0.7;
const GRAPH_MARGIN = 24; // pixels
const SHAPES = new Set(['g', 'path', 'polygon', 'polyline', 'ellipse', 'text']);
const SHAPE_ATTRIBUTES = [
  'class',
  'transform',
  'd',
  'points',
  'cx',
  'cy',
  'rx',
  'ry',
  'x',
  'y',
  'fill',
  'stroke',
  'stroke-width',
  'stroke-dasharray',
  'text-anchor',
  'font-size',
  'font-weight',
];

/**
 * Copies only shapes and text, so that nothing in the picture can run or load, whoever made it.
 * @param {Element} drawn
 * @returns {Child}
 */
function copyShape(drawn) {
  const isLink = drawn.localName === 'a';
  if (!isLink && !SHAPES.has(drawn.localName)) return null;
  const tooltip = isLink && drawn.getAttribute('xlink:title')?.trim();
  return svg(
    isLink ? 'g' : drawn.localName,
    {
      ...Object.fromEntries(SHAPE_ATTRIBUTES.map((name) => [name, drawn.getAttribute(name)])),
      'data-item': /^item(\d+)$/.exec(drawn.id)?.[1],
    },
    tooltip && svg('title', {}, tooltip),
    drawn.localName === 'text' ? drawn.textContent : [...drawn.children].map(copyShape),
  );
}

/**
 * The costliest first: by a function's own cost, or else by the outline that the cost was drawn as.
 * @param {SVGElement} picture
 */
function nodesByCost(picture) {
  const costs = new Map(tableOf('functions').rows.map((row) => [String(row.id), row.self]));
  /** @param {Element} node */
  const costOf = (node) =>
    costs.size
      ? (costs.get(node.getAttribute('data-item') ?? '') ?? 0)
      : Number(node.querySelector('[stroke-width]')?.getAttribute('stroke-width'));
  return [...picture.querySelectorAll('.node')].sort((a, b) => costOf(b) - costOf(a));
}

/**
 * A graph that is too large to read whole opens on as many of its costliest nodes as can be read together.
 * @param {SVGElement} picture Shown whole.
 * @param {Camera} camera
 * @param {number} scale Pixels for each of the picture's units.
 */
function aimAtCostliest(picture, camera, scale) {
  const room = picture.getBoundingClientRect();
  const [first, ...others] = nodesByCost(picture).map((node) => node.getBoundingClientRect());
  if (scale >= LEGIBLE_SCALE || !first) return;
  /** @param {{left: number, right: number, top: number, bottom: number}} box */
  const factorToFit = ({ left, right, top, bottom }) =>
    Math.min((room.width - GRAPH_MARGIN) / (right - left), (room.height - GRAPH_MARGIN) / (bottom - top));
  let box = { left: first.left, right: first.right, top: first.top, bottom: first.bottom };
  for (const next of others) {
    const wider = {
      left: Math.min(box.left, next.left),
      right: Math.max(box.right, next.right),
      top: Math.min(box.top, next.top),
      bottom: Math.max(box.bottom, next.bottom),
    };
    if (factorToFit(wider) * scale >= LEGIBLE_SCALE) box = wider;
  }
  camera.pan((box.left + box.right - room.left - room.right) / 2, (box.top + box.bottom - room.top - room.bottom) / 2);
  camera.magnify(Math.min(factorToFit(box), 1 / scale));
}

/**
 * The part of a picture that is in view, as its centre and its magnification.
 * @param {SVGElement} picture
 * @param {number} drawnWidth
 * @param {number} drawnHeight
 */
function graphCamera(picture, drawnWidth, drawnHeight) {
  const [width, height] = [Math.max(drawnWidth, Math.min(innerWidth, 700)), Math.max(drawnHeight, 450)]; // a small graph is not blown up
  const whole = [drawnWidth / 2, drawnHeight / 2, 1];
  const saved = rememberedCamera(3);
  let [x, y, zoom] = saved ?? whole;
  const aim = () =>
    picture.setAttribute(
      'viewBox',
      [x - width / zoom / 2, y - height / zoom / 2, width / zoom, height / zoom].join(' '),
    );
  const moved = () => {
    aim();
    rememberCamera(picture, [x, y, zoom]);
  };
  const unitsPerPixel = () => {
    const room = picture.getBoundingClientRect();
    return Math.max(width / room.width, height / room.height) / zoom;
  };
  /** @type {Camera} */
  const camera = {
    pan(right, down) {
      [x, y] = [x + right * unitsPerPixel(), y + down * unitsPerPixel()];
      moved();
    },
    magnify(factor, right = 0, down = 0) {
      const before = unitsPerPixel();
      zoom = Math.min(Math.max(zoom * factor, 0.5), 200);
      camera.pan(right * (before / unitsPerPixel() - 1), down * (before / unitsPerPixel() - 1));
    },
    fit() {
      [x, y, zoom] = whole;
      moved();
    },
  };
  aim();
  if (!saved) whenShown(() => aimAtCostliest(picture, camera, 1 / unitsPerPixel()));
  return camera;
}

/**
 * @param {SVGElement} picture
 * @param {Camera} camera
 */
function linkFunctions(picture, camera) {
  picture.addEventListener('keyup', ({ key, target }) => {
    if (key !== 'Tab' || target === picture || !(target instanceof Element)) return;
    const [node, view] = [target.getBoundingClientRect(), picture.getBoundingClientRect()];
    camera.pan(
      (node.left + node.right - view.left - view.right) / 2,
      (node.top + node.bottom - view.top - view.bottom) / 2,
    );
  });
  for (const node of picture.querySelectorAll('[data-item]')) {
    const open = () => go({ tab: 'functions', row: node.getAttribute('data-item') });
    furnish(
      node,
      {
        tabindex: 0,
        role: 'link',
        click: open,
        keydown: (/** @type {KeyboardEvent} */ event) => event.key === 'Enter' && open(),
      },
      [],
    );
  }
}

/** @typedef {{shapes: Child[], width: number, height: number, caption?: string}} Drawing */

/** @returns {Drawing} */
function givenDrawing() {
  const drawn = new DOMParser().parseFromString(report.svg, 'text/html').querySelector('svg');
  const [, , width, height] = (drawn?.getAttribute('viewBox') ?? '').split(' ').map(Number);
  drawn?.querySelector('.graph > polygon, .graph > g:not([class]) polygon')?.remove(); // the white background
  return { shapes: [...(drawn?.children ?? [])].map(copyShape), width, height };
}

function graphTab() {
  const isGiven = report.svg !== '' && presentEvent() === firstEvent;
  if (!isGiven && !hasTable('calls')) return [message(tableOf('calls').missing ?? 'There are no calls to draw.')];
  const { shapes, width, height, caption } = isGiven ? givenDrawing() : layOutCalls();
  if (!(width > 0 && height > 0)) return [message(caption ?? 'The graph that was given to this page is not SVG.')];
  const picture = svg(
    'svg',
    { class: 'drawing', tabindex: 0, role: 'group', 'aria-label': 'Graph', 'data-focus': 'graph' },
    shapes,
  );
  const camera = graphCamera(picture, width, height);
  if (hasTable('functions')) linkFunctions(picture, camera);
  return [
    card(null, html('div', { class: 'tools' }, steer(picture, camera, true)), picture, caption && aside(caption)),
  ];
}
