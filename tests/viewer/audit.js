// What is wrong with the screen as it stands, in words. With `wholeStory`, at every beat of the story too.
(wholeStory) => {
  const faults = new Set();
  const boxOf = (element) => element.getBoundingClientRect();
  const all = (selector) => [...document.querySelectorAll(selector)].filter((element) => element.checkVisibility());
  const holds = (outer, inner) => inner.left >= outer.left - 1 && inner.right <= outer.right + 1 && inner.top >= outer.top - 1 && inner.bottom <= outer.bottom + 1;
  const meet = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 2 && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 2;
  const screen = { left: 0, top: 0, right: innerWidth, bottom: innerHeight };

  function audit() {
    const root = document.documentElement;
    if (root.scrollWidth > innerWidth || root.scrollHeight > innerHeight) faults.add("the page scrolls");
    for (const part of all("#table, #prompt, #caption, #tally, header button, nav button")) {
      if (!holds(screen, boxOf(part))) faults.add(`${part.id} is off the screen`);
    }
    for (const words of all("#caption p")) if (!holds(boxOf(byId("caption")), boxOf(words))) faults.add(`cut off: ${words.textContent}`);
    for (const text of all("#table text")) {
      if (text.getAttribute("font-size") * Math.abs(text.getScreenCTM().a) < 11) faults.add(`too small: ${text.textContent}`);
    }
    for (const label of all(".unit:not(.absent) .label")) {
      if (!holds(boxOf(byId("table")), boxOf(label))) faults.add(`cut off: ${label.textContent}`);
      if (all(".spot").some((spot) => meet(boxOf(spot), boxOf(label)))) faults.add(`a dot covers ${label.textContent}`);
    }
  }

  const still = [...document.querySelectorAll(".unit, .camera")];
  for (const element of still) element.style.transition = "none";
  audit();
  const [order] = all("#orders .order .label");
  if (byId("prompt") && !(holds(boxOf(byId("orders")), boxOf(order)) && holds(screen, boxOf(order)))) faults.add("no order is in view");
  for (const element of all("body :not(svg *)")) {
    const hasWords = [...element.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.data.trim());
    if (hasWords && parseFloat(getComputedStyle(element).fontSize) < 11) faults.add(`too small: ${element.textContent}`);
  }
  for (let beat = 0; wholeStory && beat < playback.beats.length; beat++) {
    playback.jump(beat);
    audit();
  }
  return [...faults];
}
