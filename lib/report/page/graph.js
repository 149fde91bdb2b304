/* The picture that Graphviz drew, to pan and zoom. */

const LEGIBLE_SCALE = 0.9;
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
 * A large graph opens at a size that can be read, around its costliest node.
 * @param {SVGElement} picture
 * @param {number} width
 * @param {number} height
 */
function openingView(picture, width, height) {
  const [roomWidth, roomHeight] = [Math.min(innerWidth * 0.9, 1480), Math.max(innerHeight - 235, 360)];
  const fitted = Math.min(roomWidth / width, roomHeight / height);
  /** @param {Element} node */
  const outline = (node) => Number(node.querySelector('[stroke-width]')?.getAttribute('stroke-width'));
  const label = [...picture.querySelectorAll('.node')]
    .sort((a, b) => outline(b) - outline(a))[0]
    ?.querySelector('text');
  if (fitted >= 0.7 || !label) return null;
  /** @type {(at: number, size: number, room: number) => number} */
  const inside = (at, size, room) => (size <= room ? size / 2 : Math.min(Math.max(at, room / 2), size - room / 2));
  return [
    inside(Number(label.getAttribute('x')), width, roomWidth / LEGIBLE_SCALE),
    inside(height + Number(label.getAttribute('y')), height, roomHeight / LEGIBLE_SCALE),
    LEGIBLE_SCALE / fitted,
  ];
}

/**
 * The part of a picture that is in view, as its centre and its magnification.
 * @param {SVGElement} picture
 * @param {number} drawnWidth
 * @param {number} drawnHeight
 */
function graphCamera(picture, drawnWidth, drawnHeight) {
  const [width, height] = [Math.max(drawnWidth, 700), Math.max(drawnHeight, 450)]; // a small graph is not blown up
  const whole = [drawnWidth / 2, drawnHeight / 2, 1];
  const saved = (address.camera ?? '').split('_').map(Number);
  const isSaved = saved.length === 3 && saved.every(Number.isFinite) && saved[2] > 0;
  let [x, y, zoom] = isSaved ? saved : (openingView(picture, width, height) ?? whole);
  let timer = 0;
  const aim = () =>
    picture.setAttribute(
      'viewBox',
      [x - width / zoom / 2, y - height / zoom / 2, width / zoom, height / zoom].join(' '),
    );
  const moved = () => {
    aim();
    clearTimeout(timer); // browsers limit how often the address may change
    timer = setTimeout(() => {
      if (picture.isConnected) remember({ camera: [x.toFixed(0), y.toFixed(0), zoom.toFixed(3)].join('_') });
    }, 150);
  };
  const unitsPerPixel = () => Math.max(width / picture.clientWidth, height / picture.clientHeight) / zoom;
  aim();
  return {
    /** @type {(right: number, down: number) => void} In pixels. */
    pan(right, down) {
      [x, y] = [x + right * unitsPerPixel(), y + down * unitsPerPixel()];
      moved();
    },
    /** @type {(factor: number, right?: number, down?: number) => void} About a point, in pixels from the centre. */
    magnify(factor, right = 0, down = 0) {
      const before = unitsPerPixel();
      zoom = Math.min(Math.max(zoom * factor, 0.5), 60);
      this.pan(right * (before / unitsPerPixel() - 1), down * (before / unitsPerPixel() - 1));
    },
    fit() {
      [x, y, zoom] = whole;
      moved();
    },
  };
}

/**
 * @param {SVGElement} picture
 * @param {ReturnType<typeof graphCamera>} camera
 */
function steerGraph(picture, camera) {
  /** @type {Record<string, () => void>} */
  const keys = {
    ArrowLeft: () => camera.pan(-80, 0),
    ArrowRight: () => camera.pan(80, 0),
    ArrowUp: () => camera.pan(0, -80),
    ArrowDown: () => camera.pan(0, 80),
    '+': () => camera.magnify(1.4),
    '=': () => camera.magnify(1.4),
    '-': () => camera.magnify(1 / 1.4),
    0: () => camera.fit(),
  };
  let [lastX, lastY, dragged] = [0, 0, 0];
  furnish(
    picture,
    {
      keydown: (/** @type {KeyboardEvent} */ event) => {
        if (!keys[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
        event.preventDefault();
        keys[event.key]();
      },
      wheel: (/** @type {WheelEvent} */ event) => {
        const box = picture.getBoundingClientRect();
        event.preventDefault();
        camera.magnify(
          Math.exp(-event.deltaY * (event.deltaMode ? 0.05 : 0.002)),
          event.clientX - box.x - box.width / 2,
          event.clientY - box.y - box.height / 2,
        );
      },
      pointerdown: (/** @type {PointerEvent} */ event) => {
        [lastX, lastY, dragged] = [event.clientX, event.clientY, 0];
      },
      pointermove: (/** @type {PointerEvent} */ event) => {
        if (event.buttons !== 1 || !event.isPrimary) return;
        dragged += Math.hypot(event.clientX - lastX, event.clientY - lastY);
        if (dragged > 4) picture.setPointerCapture(event.pointerId); // so the end of a drag clicks no node
        camera.pan(lastX - event.clientX, lastY - event.clientY);
        [lastX, lastY] = [event.clientX, event.clientY];
      },
    },
    [],
  );
}

/**
 * @param {SVGElement} picture
 * @param {ReturnType<typeof graphCamera>} camera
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

function graphTab() {
  const drawn = new DOMParser().parseFromString(report.svg, 'text/html').querySelector('svg');
  const [, , width, height] = (drawn?.getAttribute('viewBox') ?? '').split(' ').map(Number);
  if (!drawn || !(width > 0 && height > 0)) return [message('The graph that was given to this page is not SVG.')];
  const picture = svg(
    'svg',
    { class: 'drawing', tabindex: 0, role: 'group', 'aria-label': 'Graph', 'data-focus': 'graph' },
    [...drawn.children].map(copyShape),
  );
  picture.querySelector('.graph > polygon, .graph > g:not([class]) polygon')?.remove(); // the white background
  const camera = graphCamera(picture, width, height);
  steerGraph(picture, camera);
  if (hasTable('functions')) linkFunctions(picture, camera);
  return [
    (address.event ?? firstEvent) !== firstEvent &&
      message(`This graph is of ${firstEvent}. For one of ${address.event}, make the report with --metric.`),
    card(
      null,
      html(
        'div',
        { class: 'tools' },
        button('+', () => camera.magnify(1.4), { 'aria-label': 'Zoom in' }),
        button('−', () => camera.magnify(1 / 1.4), { 'aria-label': 'Zoom out' }),
        button('Fit', () => camera.fit()),
        html('span', { class: 'count' }, 'Drag and scroll, or use the arrows, +, − and 0'),
      ),
      picture,
    ),
  ];
}
