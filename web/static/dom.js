// Building blocks of every page. Strings always become text nodes, so nothing a player types is ever markup.

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (name.startsWith("aria-") && value != null) node.setAttribute(name, value);
    else if (value != null && value !== false) node.setAttribute(name, value === true ? "" : value);
  }
  return put(node, children);
}

/** Replace a node's children. Nested lists are flattened and anything falsy is left out. */
export function put(node, ...children) {
  node.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return node;
}

/** Like `put`, but keyboard focus stays on the control that replaces the one which had it. */
export function redraw(node, ...children) {
  const nameOf = (control) => control.getAttribute("aria-label") ?? control.textContent;
  const focused = node.contains(document.activeElement) && nameOf(document.activeElement);
  put(node, children);
  if (!focused) return;
  const controls = [...node.querySelectorAll("button, a, [tabindex]")];
  controls.find((control) => nameOf(control) === focused)?.focus({ preventScroll: true });
}

/** `h("a.button", { href }, "Play")` */
export function h(selector, attributes, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = fill(document.createElement(tag), attributes, children);
  if (classes.length) node.classList.add(...classes);
  return node;
}

export const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** The attributes that make a shape in a drawing work as a button. */
export const pressable = (label, press) => ({
  role: "button",
  tabindex: 0,
  "aria-label": label,
  onclick: press,
  onkeydown(event) {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    press();
  },
});

export const ICONS = {
  back: "M15 5l-7 7 7 7",
  next: "M9 5l7 7-7 7",
  up: "M5 15l7-7 7 7",
  close: "M6 6l12 12M18 6L6 18",
  camera: "M3 8h4l2-3h6l2 3h4v11H3zM12 16.5a3.5 3.5 0 100-7 3.5 3.5 0 000 7",
  undo: "M8 5L4 9l4 4M4 9h10a5 5 0 010 10H9",
  more: "M4 7h16M4 12h16M4 17h16",
  speech: "M4 10v4h4l5 4V6l-5 4zM16.5 9a4 4 0 010 6M19 6.5a8 8 0 010 11",
  silent: "M4 10v4h4l5 4V6l-5 4zM17 10l4 4M21 10l-4 4",
  hint: "M9 18h6M10 21h4M9 15c0-2-3-3-3-6a6 6 0 0112 0c0 3-3 4-3 6z",
  graph: "M4 4v16h16M7 15l4-5 3 3 5-7",
  foul: "M6 21V4M6 5h13l-3 4 3 4H6",
  question: "M8.5 9a3.5 3.5 0 115.5 2.9c-1.2.8-2 1.4-2 3.1M12 19v.1",
  play: "M12 4l7 16H5z",
  library: "M5 4h14v16H5zM9 9h6M9 13h6",
  people: "M9 11a3 3 0 100-6 3 3 0 000 6M3 19a6 6 0 0112 0M18 8v6M15 11h6",
  cup: "M7 4h10v6a5 5 0 01-10 0zM7 6H4c0 3 1 5 3 5M17 6h3c0 3-1 5-3 5M12 15v5M8 20h8",
  save: "M12 4v11M7 11l5 5 5-5M5 20h14",
  count: "M6 5v14M10 5v14M14 5v14M18 5v14M3 16l18-8",
  card: "M7 3h10v18H7zM12 9l2 3-2 3-2-3z",
  star: "M12 3l2.7 6 6.3.6-4.8 4.3 1.4 6.4-5.6-3.4-5.6 3.4 1.4-6.4L3 9.6l6.3-.6z",
  disk: "M4 6c0-4 16-4 16 0s-16 4-16 0v12c0 4 16 4 16 0V6M4 12c0 4 16 4 16 0",
  key: "M8 20a4 4 0 100-8 4 4 0 000 8M11 13l9-9M17 7l3 3M14 10l2 2",
  die: "M5 5h14v14H5zM9 9v.1M15 15v.1M12 12v.1",
};

export const icon = (name) =>
  svg("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": true }, svg("path", { d: ICONS[name] }));

/** A button that is deaf until its work is done, and shows why if the work fails. */
export function button(label, work, kind = "", attributes = {}) {
  const node = h(`button${kind && "."}${kind}`, { type: "button", ...attributes }, label);
  node.addEventListener("click", () => busy(node, work));
  return node;
}

export async function busy(node, work) {
  if (node.ariaBusy === "true") return;
  node.ariaBusy = "true";
  try {
    await work();
  } catch (error) {
    toast(error.message);
  } finally {
    node.ariaBusy = "false";
  }
}

/** A button that opens the phone's camera or files, and hands over what was chosen. */
export function fileButton(label, attributes, work, kind = "") {
  const input = h("input.unseen", { type: "file", ...attributes });
  const node = h(`label.button${kind && "."}${kind}`, {}, label, input);
  input.addEventListener("change", async () => {
    if (input.files[0]) await busy(node, () => work(input.files[0]));
    input.value = "";
  });
  return node;
}

export const CAMERA = { accept: "image/*", capture: "environment" };

/** One choice among a few, all in view. Each choice is `[value, label]`. */
export function choices(label, options, chosen, choose) {
  const buttons = options.map(([value, text]) =>
    button(text, () => choose(value), "chip", { "aria-pressed": value === chosen }),
  );
  return h("div.chips", { role: "group", "aria-label": label }, buttons);
}

/** One choice among many. */
export const menu = (options, chosen, choose) =>
  h("select", { onchange: (event) => choose(options[event.target.selectedIndex][0]) },
    options.map(([value, text]) => h("option", { selected: value === chosen }, text)));

export const field = (label, control, help) => h("label.field", {}, h("span", {}, label), control, help && h("small", {}, help));

export const link = (href, title, detail, symbol) =>
  h("a.row", { href }, symbol && icon(symbol), h("span.grow", {}, h("b", {}, title), detail && h("small", {}, detail)), icon("next"));

export function header(title, back = "#/", ...tools) {
  document.title = `${title} · Icewatch`;
  return h("header", {}, h("a.tool", { href: back, "aria-label": "Back" }, icon("back")), h("h1", {}, title), tools);
}

let toastTimer;

export function toast(text) {
  // An open sheet covers everything that is not inside it.
  const node = document.getElementById("toast");
  ([...document.querySelectorAll("dialog[open]")].at(-1) ?? document.body).append(node);
  node.textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (node.textContent = ""), 6000);
}

/** A panel that rises from the bottom, within reach of a thumb. */
export function sheet(title, ...children) {
  const close = button(icon("close"), () => dialog.close(), "tool", { "aria-label": "Close" });
  const dialog = h("dialog", { "aria-label": title }, h("div.sheet", {}, h("div.line", {}, h("h2.grow", {}, title), close), children));
  dialog.addEventListener("click", (event) => event.target === dialog && dialog.close());
  dialog.addEventListener("close", () => {
    document.body.append(put(document.getElementById("toast")));
    dialog.remove();
  });
  dialog.append(document.getElementById("shield") ?? "");
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

export function confirmed(question, label, work) {
  const dialog = sheet(question, button(label, () => work().then(() => dialog.close()), "danger"));
}

export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** This phone's own preferences. A browser that forbids storage simply forgets them. */
export const remembered = {
  get(key) {
    try {
      return JSON.parse(localStorage.getItem(key));
    } catch {
      return null;
    }
  },
  set(key, value) {
    try {
      localStorage.setItem(key, JSON.stringify(value));
    } catch {}
  },
};
