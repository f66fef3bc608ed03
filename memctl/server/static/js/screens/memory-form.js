// Writing a memory, or changing one.

import { h } from "../dom.js";
import { wrote } from "../parts/changed.js";
import { field } from "../parts/controls.js";
import { ask } from "../parts/dialog.js";
import { onHead } from "../state.js";
import { t } from "../text/translate.js";

const BLANK = { text: "", kind: "fact", tags: [], importance: 0.5 };

const READERS = {
  text: (typed) => typed,
  kind: (typed) => typed.trim(),
  tags: (typed) =>
    typed
      .split(/[,，]/)
      .map((tag) => tag.trim())
      .filter(Boolean),
  importance: Number,
};

/** `save` gets only the fields that were changed, so that it undoes nobody else's edit of the others. */
function memoryForm(title, { text, kind, tags, importance }, save) {
  const controls = {
    text: h("textarea", { rows: 6, required: true, dir: "auto" }, text),
    kind: h("input", { value: kind, required: true }),
    tags: h("input", { value: tags.join(", "), placeholder: t("Separated by commas") }),
    importance: h("input", {
      value: importance,
      type: "number",
      min: 0,
      max: 1,
      step: "any",
      required: true,
    }),
  };
  const values = () => Object.entries(controls).map(([name, { value }]) => [name, value]);
  const atFirst = Object.fromEntries(values());
  const changes = () => values().filter(([name, value]) => value !== atFirst[name]);
  ask({
    title,
    action: t("Save"),
    content: [
      field(t("Text"), controls.text),
      h(
        "div.fields",
        field(t("Kind"), controls.kind),
        field(t("Tags"), controls.tags),
        field(t("Importance"), controls.importance),
      ),
    ],
    submit: async () => {
      const given = Object.fromEntries(changes().map(([name, value]) => [name, READERS[name](value)]));
      wrote(t("Saved"), await save(given));
    },
  });
}

export const newMemory = () =>
  memoryForm(t("New memory"), BLANK, (given) => onHead("memories.remember", given));

export const editMemory = (memory) =>
  memoryForm(t("Edit memory"), memory, (given) =>
    onHead("memories.edit", { memory_id: memory.id, ...given }),
  );
