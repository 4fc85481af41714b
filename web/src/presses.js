// Keeps the page still under a finger, and makes a double tap count once.

/** Two presses that are closer than this are a double tap. */
const DOUBLE_TAP_MS = 400;

/**
 * The last tap, with the area of the control that it was on, or else the last key. A repeat of it is
 * ignored until the time `ignoredUntil`.
 * @type {{ area?: DOMRect, key?: string, ignoredUntil: number }}
 */
let lastPress = { ignoredUntil: 0 };
/** @type {Element | undefined} */
let lastTouched;

/**
 * Ignores repeats of the press that is being handled, until a moment after its work is done. By then
 * another control may lie under the finger, or the same one may mean something else.
 * @param {Promise<void>} work
 */
export function ignoreRepeats(work) {
  const press = lastPress;
  press.ignoredUntil = Infinity;
  void work.then(() => {
    press.ignoredUntil = performance.now() + DOUBLE_TAP_MS;
  });
}

/**
 * Changes the page, and scrolls it so that whatever was last touched stays where it is.
 * @param {() => void} change
 */
export function holdStill(change) {
  const before = lastTouched?.getBoundingClientRect();
  change();
  const after = lastTouched?.getBoundingClientRect();

  if (!before?.height || !after?.height) return;
  const wasInSight = before.bottom > 0 && before.top < innerHeight;
  if (wasInSight) scrollBy(0, after.top - before.top);
}

/** @param {MouseEvent} event */
function screenClick(event) {
  // A click that no pointer made comes from a key, which has been screened, or from a screen reader.
  if (event.detail === 0) {
    if (!lastPress.key) lastPress = { ignoredUntil: 0 };
    return;
  }

  const { area, ignoredUntil } = lastPress;
  const { clientX: x, clientY: y } = event;
  const isRepeat = area && x >= area.left && x < area.right && y >= area.top && y < area.bottom;
  if (isRepeat && performance.now() < ignoredUntil) {
    swallow(event);
    return;
  }
  lastPress = { area: /** @type {Element} */ (event.target).getBoundingClientRect(), ignoredUntil: 0 };
}

/** @param {KeyboardEvent} event */
function screenKey(event) {
  lastTouched = /** @type {Element} */ (event.target);

  const isGuarded = lastPress.ignoredUntil > 0 && event.key === lastPress.key;
  if (isGuarded && (event.repeat || performance.now() < lastPress.ignoredUntil)) {
    swallow(event);
    return;
  }
  lastPress = { key: event.key, ignoredUntil: 0 };
}

/** @param {Event} event */
function swallow(event) {
  event.preventDefault();
  event.stopPropagation();
}

addEventListener("click", screenClick, { capture: true });
addEventListener("keydown", screenKey, { capture: true });
addEventListener("pointerdown", (event) => {
  lastTouched = /** @type {Element} */ (event.target);
});
