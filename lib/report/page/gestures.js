/* Moving about in a picture, by mouse, fingers or keys. */

/**
 * @typedef {object} Camera All distances are in pixels.
 * @property {(right: number, down: number) => void} pan
 * @property {(factor: number, right?: number, down?: number) => void} magnify About a point, given from the centre.
 * @property {() => void} fit
 */

const ZOOM_STEP = 1.4;

/**
 * One pointer drags, and two pinch.
 * @param {Element} picture
 * @param {Camera} camera
 * @returns {Attributes}
 */
function pointerListeners(picture, camera) {
  /** @type {Map<number, PointerEvent>} */
  const pressed = new Map();
  let dragged = 0;
  /** @type {(a: PointerEvent, b: PointerEvent) => number} */
  const distance = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
  /** @param {PointerEvent} event */
  const release = (event) => pressed.delete(event.pointerId);
  return {
    pointerdown: (/** @type {PointerEvent} */ event) => {
      if (event.isPrimary) pressed.clear();
      pressed.set(event.pointerId, event);
      dragged = 0;
    },
    pointermove: (/** @type {PointerEvent} */ event) => {
      const last = pressed.get(event.pointerId);
      if (!last || event.buttons !== 1) return;
      pressed.set(event.pointerId, event);
      dragged += distance(event, last);
      if (dragged > 4) picture.setPointerCapture(event.pointerId); // so the end of a drag clicks nothing
      const other = [...pressed.values()].find((each) => each !== event);
      if (!other) camera.pan(last.clientX - event.clientX, last.clientY - event.clientY);
      else if (distance(last, other) > 0)
        camera.magnify(distance(event, other) / distance(last, other), ...fromCentre(picture, other));
    },
    pointerup: release,
    pointercancel: release,
  };
}

/**
 * @param {Element} picture
 * @param {MouseEvent} event
 * @returns {[number, number]}
 */
function fromCentre(picture, event) {
  const box = picture.getBoundingClientRect();
  return [event.clientX - box.x - box.width / 2, event.clientY - box.y - box.height / 2];
}

/**
 * Makes a picture follow the user, and gives the buttons for that.
 * @param {Element} picture
 * @param {Camera} camera
 * @param {boolean} takesWheel Otherwise the wheel scrolls the page, unless Ctrl is held, as it is in a touchpad's pinch.
 */
function steer(picture, camera, takesWheel) {
  /** @type {Record<string, () => void>} */
  const keys = {
    ArrowLeft: () => camera.pan(-80, 0),
    ArrowRight: () => camera.pan(80, 0),
    ArrowUp: () => camera.pan(0, -80),
    ArrowDown: () => camera.pan(0, 80),
    '+': () => camera.magnify(ZOOM_STEP),
    '=': () => camera.magnify(ZOOM_STEP),
    '-': () => camera.magnify(1 / ZOOM_STEP),
    0: () => camera.fit(),
  };
  /** @param {KeyboardEvent} event */
  const keydown = (event) => {
    if (!keys[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    keys[event.key]();
  };
  /** @param {WheelEvent} event */
  const wheel = (event) => {
    if (!takesWheel && !event.ctrlKey) return;
    event.preventDefault();
    camera.magnify(Math.exp(-event.deltaY * (event.deltaMode ? 0.05 : 0.002)), ...fromCentre(picture, event));
  };
  furnish(picture, { keydown, wheel, ...pointerListeners(picture, camera) }, []);
  return [
    button('+', keys['+'], { 'aria-label': 'Zoom in' }),
    button('−', keys['-'], { 'aria-label': 'Zoom out' }),
    button('Fit', keys[0]),
    html(
      'span',
      { class: 'count' },
      `Drag, and pinch or ${takesWheel ? '' : 'Ctrl-'}scroll; or use the arrows, +, − and 0`,
    ),
  ];
}

let cameraTimer = 0;

/**
 * Waits for a pause, since browsers limit how often the address may change.
 * @param {Element} picture
 * @param {number[]} numbers
 */
function rememberCamera(picture, numbers) {
  clearTimeout(cameraTimer);
  cameraTimer = setTimeout(() => {
    if (picture.isConnected) remember({ camera: numbers.map((number) => number.toFixed(3)).join('_') });
  }, 150);
}

/**
 * The last of the numbers is the magnification.
 * @param {number} count
 */
function rememberedCamera(count) {
  const numbers = (address.camera ?? '').split('_').map(Number);
  return numbers.length === count && numbers.every(Number.isFinite) && numbers[count - 1] > 0 ? numbers : null;
}
