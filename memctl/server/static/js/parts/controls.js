// Buttons and fields.

import { h } from "../dom.js";
import { orFailure } from "./failure.js";
import { icon } from "./icons.js";
import { toast } from "./toast.js";

/** Runs `work` unless the control is still busy with it. Returns the failure, if there is one. */
export async function whileBusy(control, work) {
  if (control.ariaBusy) return null;
  control.ariaBusy = "true";
  const failed = await orFailure(async () => void (await work()));
  control.ariaBusy = null;
  return failed;
}

/** `look` is `primary`, `danger` or `small`, or several joined by dots. */
export function button(label, work, look) {
  const element = h(look ? `button.${look}` : "button", { type: "button" }, label);
  element.addEventListener("click", async () => {
    const failed = await whileBusy(element, work);
    if (failed) toast(failed);
  });
  return element;
}

export const option = ([value, label], chosen) => h("option", { value, selected: value === chosen }, label);

/** `options` are pairs of a value and its label. */
export function select(name, options, chosen, onChoice = () => {}) {
  const onchange = (event) => onChoice(event.target.value);
  return h(
    "select",
    { name, onchange },
    options.map((each) => option(each, chosen)),
  );
}

export const field = (label, control) => h("label.field", h("span", label), control);

export const checkbox = (name, label) => h("label.check", h("input", { type: "checkbox", name }), label);

export function searchBox(label, attributes) {
  const named = {
    type: "search",
    name: "query",
    placeholder: label,
    "aria-label": label,
    autocomplete: "off",
  };
  return h("div.search", icon("search"), h("input", { ...named, ...attributes }), h("kbd", "/"));
}

/** Links that choose one view of several: each is a label, a link and whether it is the one shown. */
export const tabs = (...choices) =>
  h(
    "div.tabs",
    choices.map(([label, href, shown]) => h("a", { href, "aria-current": shown && "true" }, label)),
  );
