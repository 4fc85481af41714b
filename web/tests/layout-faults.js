/**
 * Lists what cannot be read on a page: whatever sticks out of the window, and text that is cut, that
 * spills out of its control or that lies on other text. It runs in the browser, so it stands alone.
 */
export function layoutFaults() {
  /** Rounding and the empty margins of glyphs account for this many pixels. */
  const SLACK = 1.5;
  const isPhone = innerWidth < 600;
  const faults = new Set();

  function describe(element) {
    const name = (part) =>
      part.localName + (part.id ? `#${part.id}` : [...part.classList].map((c) => `.${c}`).join(""));
    const landmark = element.parentElement?.closest("[id], [class]");
    return landmark ? `${name(landmark)} ${name(element)}` : name(element);
  }

  function* withAncestors(element) {
    for (let box = element; box && box !== document.body; box = box.parentElement) yield box;
  }

  /** Each line of visible text, with its element and its rectangle. */
  function* linesOfText() {
    const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
      const text = walker.currentNode.data.trim();
      const element = walker.currentNode.parentElement;
      if (!text || !element.checkVisibility({ visibilityProperty: true, opacityProperty: true })) continue;

      const isForScreenReaders = [...withAncestors(element)].some((box) => {
        const { width, height } = box.getBoundingClientRect();
        return width <= 1 && height <= 1 && getComputedStyle(box).overflowX !== "visible";
      });
      if (isForScreenReaders || element.matches("textarea, option")) continue;

      const range = document.createRange();
      range.selectNodeContents(walker.currentNode);
      for (const { left, right, top, bottom } of range.getClientRects()) {
        if (right - left > 1 && bottom - top > 1) yield { text, element, left, right, top, bottom };
      }
    }
  }

  /** Reports a line that is cut, and trims its rectangle to the part that is in sight. */
  function checkEdges(line) {
    const report = (problem) => faults.add(`"${line.text.slice(0, 30)}" in ${describe(line.element)} ${problem}`);
    // A line's box is taller than its glyphs.
    const leading = 0.25 * parseFloat(getComputedStyle(line.element).fontSize);
    line.top += leading;
    line.bottom -= leading;

    for (const box of withAncestors(line.element)) {
      const style = getComputedStyle(box);
      const edges = box.getBoundingClientRect();
      const outSideways = line.left < edges.left - SLACK || line.right > edges.right + SLACK;
      const outVertically = line.top < edges.top - SLACK || line.bottom > edges.bottom + SLACK;

      if (box.matches("button, td, th, .card") && style.display !== "contents" && outSideways) {
        if (style.overflowX === "visible") report(`spills out of ${describe(box)}`);
      }
      if (style.overflowX === "visible" || style.display === "contents") continue;

      const scrolls = /auto|scroll/.test(style.overflowX);
      const isPartlyInSight = line.right > edges.left + SLACK && line.left < edges.right - SLACK;
      if (!scrolls && (outSideways || outVertically) && style.textOverflow !== "ellipsis") report("is cut off");
      // Where a box scrolls, half a word shows that there is more. Half a number reads as another number.
      if (scrolls && outSideways && isPartlyInSight && /^[^\p{L}]*\d[^\p{L}]*$/u.test(line.text)) {
        if (!box.matches(".board")) report("reads as another number");
      }

      line.left = Math.max(line.left, edges.left);
      line.right = Math.min(line.right, edges.right);
      line.top = Math.max(line.top, edges.top);
      line.bottom = Math.min(line.bottom, edges.bottom);
    }
  }

  /** Text may lie on other text only if it floats above it, as a sticky heading does. */
  function layerOf(element) {
    return [...withAncestors(element)].find((box) => /sticky|fixed/.test(getComputedStyle(box).position));
  }

  function checkOverlaps(lines) {
    lines.sort((a, b) => a.top - b.top);
    for (const [index, line] of lines.entries()) {
      for (let next = index + 1; lines[next]?.top < line.bottom - SLACK; next++) {
        const other = lines[next];
        const shared = Math.min(line.right, other.right) - Math.max(line.left, other.left);
        if (shared <= SLACK || other.element === line.element) continue;

        const areLabels = line.element.matches(".line i") && other.element.matches(".line i");
        if (areLabels || layerOf(line.element) === layerOf(other.element)) {
          faults.add(`"${line.text.slice(0, 30)}" in ${describe(line.element)} lies on "${other.text.slice(0, 30)}"`);
        }
      }
    }
  }

  if (document.documentElement.scrollWidth > innerWidth) faults.add("the page is wider than the window");
  for (const box of isPhone ? [] : document.querySelectorAll("body :not(.board, textarea, input)")) {
    const scrollsSideways =
      /auto|scroll/.test(getComputedStyle(box).overflowX) && box.scrollWidth > box.clientWidth + 1;
    if (scrollsSideways) faults.add(`${describe(box)} scrolls sideways on a large screen`);
  }

  const lines = [...linesOfText()];
  for (const line of lines) checkEdges(line);
  checkOverlaps(lines.filter((line) => line.right > line.left && line.bottom > line.top));
  return [...faults].slice(0, 12);
}
