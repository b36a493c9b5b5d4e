// Builds the page from values. Text always goes in as text, never as markup.

/** @typedef {Node | string | number | null | undefined | false | unknown[]} Child A list holds more of them. */
/** @typedef {Record<string, string | number | boolean | undefined | ((event: any) => void)>} Attributes */

/**
 * @template {Element} T
 * @param {T} element
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (value !== false && value !== undefined) element.setAttribute(name, value === true ? "" : String(value));
  }
  append(element, children);
  return element;
}

/** @param {Element} element @param {Child} child */
function append(element, child) {
  if (Array.isArray(child)) child.forEach((each) => append(element, /** @type {Child} */ (each)));
  else if (child instanceof Node) element.append(child);
  else if (child || child === 0) element.append(String(child));
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag @param {Attributes} attributes @param {Child[]} children
 */
export const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);

/** @param {string} tag @param {Attributes} attributes @param {Child[]} children */
export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** @param {string} id @returns {any} */
export const byId = (id) => document.getElementById(id);

/** @type {WeakMap<Element, string>} */
const shown = new WeakMap();

/**
 * Redraws an element if its data has changed. Whatever has a `data-key` keeps its focus, or stays
 * open. Nothing is redrawn under a pressed mouse button, which would lose the click.
 * @param {Element} element @param {unknown} data @param {() => Child} draw
 * @returns {boolean} Whether it was redrawn.
 */
export function update(element, data, draw) {
  const text = JSON.stringify(data) ?? "";
  if (shown.get(element) === text || element.matches(":active")) return false;
  shown.set(element, text);
  const keyed = () => /** @type {HTMLElement[]} */ ([...element.querySelectorAll("[data-key]")]);
  const focused = keyed().find((each) => each === document.activeElement || each === document.activeElement?.parentElement);
  const opened = new Set(keyed().filter((each) => each.hasAttribute("open")).map((each) => each.dataset.key));
  element.replaceChildren();
  append(element, draw());
  for (const each of keyed()) {
    if (opened.has(each.dataset.key)) each.setAttribute("open", "");
    if (focused && each.dataset.key === focused.dataset.key) {
      (each.querySelector("summary") ?? each).focus({ preventScroll: true });
    }
  }
  return true;
}

/** @param {string} title @param {Child[]} children */
export const card = (title, ...children) => html("div", { class: "card" }, html("h3", {}, title), children);

/** @param {Child} text @param {string} [tone] good, bad or warn */
export const tag = (text, tone = "") => html("span", { class: `tag ${tone}` }, text);

/** @param {Child} text */
export const code = (text) => html("code", {}, text);

/** @param {Child} text */
export const soft = (text) => html("span", { class: "soft" }, text);

/** @param {string} text */
export const empty = (text) => html("p", { class: "empty" }, text);

/** @param {Child[]} entries @param {string} otherwise */
export const items = (entries, otherwise) =>
  entries.length ? html("ul", { class: "items" }, entries.map((each) => html("li", {}, each))) : empty(otherwise);

/** @param {string[]} headings @param {Child[][]} rows */
export const table = (headings, rows) =>
  html("table", {},
    html("thead", {}, html("tr", {}, headings.map((each) => html("th", {}, each)))),
    html("tbody", {}, rows.map((row) => html("tr", {}, row.map((cell) => html("td", {}, cell))))));

/** @param {Child} label @param {number} share From 0 to 1. @param {string} figure */
export function bar(label, share, figure) {
  const filled = html("div");
  filled.style.width = `${Math.max(0, Math.min(1, share)) * 100}%`;
  return html("div", { class: "bar" }, html("span", {}, label), html("div", {}, filled), html("span", {}, figure));
}

/** @param {string} label @param {Child} value */
export const figure = (label, value) => card(label, html("b", {}, value));

/** A colour that is always the same for one name. @param {string} name */
export function colorOf(name) {
  let hash = 7;
  for (const letter of name) hash = (hash * 31 + (letter.codePointAt(0) ?? 0)) % 9973;
  return `hsl(${(hash * 137.5) % 360} 58% 52%)`;
}

/**
 * Lines over time, with a legend.
 * @param {Map<string, [number, number][]>} series @param {number} low @param {number} high
 * @param {(time: number) => string} label
 */
export function chart(series, low, high, label) {
  const times = [...series.values()].flat().map(([time]) => time);
  const [first, last] = [Math.min(...times), Math.max(...times)];
  /** @param {[number, number]} point */
  const place = ([time, value]) => `${((time - first) / (last - first || 1)) * 100},${100 - ((value - low) / (high - low)) * 100}`;
  /** The last value holds to the right edge. @param {[number, number][]} points */
  const trace = (points) => [...points, /** @type {[number, number]} */ ([last + Number(last === first), points[points.length - 1][1]])].map(place).join(" ");
  return [
    html("div", { class: "soft" }, `${Number(low.toFixed(1))} to ${Number(high.toFixed(1))}`),
    svg("svg", { class: "chart", viewBox: "0 0 100 100", preserveAspectRatio: "none", role: "img", "aria-label": "Chart" },
      [0, 50, 100].map((y) => svg("line", { x1: 0, x2: 100, y1: y, y2: y })),
      [...series].map(([name, points]) => svg("polyline", { points: trace(points), stroke: colorOf(name) }))),
    html("div", { class: "row soft" }, label(first), html("span", { class: "push" }, label(last))),
    html("div", { class: "row" }, [...series].map(([name, points]) => {
      const dot = html("span", {}, "● ");
      dot.style.color = colorOf(name);
      return html("span", {}, dot, `${name} ${points[points.length - 1][1].toFixed(2)}`);
    })),
  ];
}
