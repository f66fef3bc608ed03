// Building elements. A string is always a text node; nothing on this page parses markup.

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") for (const pair of Object.entries(value)) element.style.setProperty(...pair);
    else if (isShown(value)) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, children);
}

const isShown = (value) => value !== null && value !== undefined && value !== false;

/** Replaces an element's children. Lists are flattened; null, undefined and false are left out. */
export function fill(element, ...children) {
  const fragment = document.createDocumentFragment();
  for (const child of children.flat(Infinity).filter(isShown)) fragment.append(child);
  element.replaceChildren(fragment);
  return element;
}

/** `h("a.chip", { href }, "text")`: a tag with its classes, attributes if there are any, and children. */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.className = classes.join(" ");
  return filled(element, rest[0]?.constructor === Object ? rest.shift() : {}, rest);
}

export function svg(tag, attributes, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** Like `fill`, and puts the focus back on the control that stands for the one that had it. */
export function refill(element, ...children) {
  const nameOf = (each) => each.dataset.key ?? each.getAttribute("name") ?? each.textContent;
  const controls = () => [...element.querySelectorAll("a, button, input, select")];
  const focused = controls().find((each) => each === document.activeElement);
  const alike = () => controls().filter((each) => nameOf(each) === nameOf(focused));
  const place = focused && alike().indexOf(focused);
  fill(element, children);
  if (focused) (alike()[place] ?? alike().at(-1) ?? element).focus({ preventScroll: true });
}

/** Makes a runner that drops the result of any work which later work has overtaken. */
export function latestOnly() {
  let newest = 0;
  return async (work, use) => {
    const turn = ++newest;
    const result = await work();
    if (turn === newest) use(result);
  };
}
