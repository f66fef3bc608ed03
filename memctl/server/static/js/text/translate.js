// The page's words. English is written in place, and is the key to the other languages.

import { language } from "../preferences.js";
import zh from "./zh.js";

/** `{name}` stands for a value. In "one|many", the value `n` decides. */
export function t(english, values = {}) {
  const forms = ((language() === "zh" && Object.hasOwn(zh, english) && zh[english]) || english).split("|");
  const form = values.n === 1 ? forms[0] : forms.at(-1);
  return form.replace(/\{(\w+)\}/g, (whole, name) => values[name]?.toLocaleString(language()) ?? whole);
}
