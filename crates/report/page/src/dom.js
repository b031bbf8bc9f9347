// Elements and controls. Text goes in as text nodes only.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {...(Node | string)} children
 */
export function element(tag, attributes, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/** @param {string} text @param {() => void} press @param {string} [label] */
export function button(text, press, label) {
  const made = element("button", { type: "button", ...(label && { "aria-label": label, title: label }) }, text);
  made.addEventListener("click", press);
  return made;
}

/** @param {string} text @param {HTMLElement} control */
export function labelled(text, control) {
  control.setAttribute("aria-label", text);
  const isBox = control.getAttribute("type") === "checkbox";
  return isBox ? element("label", {}, control, text) : element("label", {}, text, control);
}

/** Each option is a value and its text. @param {string[][]} options */
export function choice(options) {
  return element("select", {}, ...options.map(([value, text]) => element("option", { value }, text)));
}

/** @param {boolean} checked */
export function checkbox(checked) {
  return Object.assign(element("input", { type: "checkbox" }), { checked });
}

export function numberField() {
  return element("input", { type: "number", min: "0", step: "any" });
}

/** @param {...(Node | string)} controls */
export function row(...controls) {
  return element("div", { class: "controls" }, ...controls);
}

/** Buttons of which one is pressed. @param {string} label @param {string[]} names @param {(at: number) => void} choose */
export function tabs(label, names, choose) {
  const buttons = names.map((name, at) => button(name, () => choose(at)));
  const group = element("div", { class: "tabs", role: "group", "aria-label": label }, ...buttons);
  /** @param {number} chosen */
  const mark = (chosen) => {
    for (const [at, one] of buttons.entries()) one.setAttribute("aria-pressed", String(at === chosen));
  };
  return { group, mark };
}

/** @param {number} value */
export function figure(value, digits = 3) {
  return value.toLocaleString("en", {
    minimumSignificantDigits: digits,
    maximumSignificantDigits: digits,
    useGrouping: false,
  });
}
