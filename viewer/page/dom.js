// Building elements. Text only ever goes in as text, so users' names cannot become markup.

const byId = (id) => document.getElementById(id);

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value != null && value !== false) element.setAttribute(name, value);
  }
  return fill(element, children);
}

function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child instanceof Node || (child && typeof child === "string")));
  return element;
}

const html = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const titled = (words) => words.charAt(0).toUpperCase() + words.slice(1).replaceAll("-", " ").replace(/ (he|ap|hei)$/, (shell) => shell.toUpperCase());
const signed = (number) => (number < 0 ? `−${-number}` : `+${number}`);
const clamp = (number, least, most) => Math.max(least, Math.min(most, number));
const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

function stepToward(from, to, inches) {
  const share = inches / (distance(from, to) || 1);
  return [from[0] + (to[0] - from[0]) * share, from[1] + (to[1] - from[1]) * share];
}

/** What last pressed on the page. A finger cannot hover, so what it taps is shown before it is done. */
const pointer = { isFinger: false };
addEventListener("pointerdown", ({ pointerType }) => (pointer.isFinger = pointerType !== "mouse"), { capture: true });

function openDialog(attributes, ...children) {
  const dialog = html("dialog", { close: () => dialog.remove(), ...attributes }, children);
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/** Keys that are not meant for a form or for the browser. */
function onKey(handle) {
  document.addEventListener("keydown", (press) => {
    const taken = press.defaultPrevented || press.ctrlKey || press.metaKey || press.altKey || press.target.closest("dialog, select");
    if (!taken && handle(press.key.length === 1 ? press.key.toLowerCase() : press.key, press.repeat)) press.preventDefault();
  });
}
