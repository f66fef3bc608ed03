// This browser's preferences, and the store's settings.

import { call, dropToken } from "../api.js";
import { h } from "../dom.js";
import { done } from "../parts/changed.js";
import { button, select, whileBusy } from "../parts/controls.js";
import { heading, section } from "../parts/layout.js";
import { toast } from "../parts/toast.js";
import { language, prefer, preference } from "../preferences.js";
import { refresh } from "../route.js";
import { may } from "../state.js";
import { withCode } from "../text/format.js";
import { t } from "../text/translate.js";
import descriptions from "../text/zh-settings.js";

const row = (name, about, ...controls) =>
  h("li.setting", h("div", h("p", name), about && h("p.quiet", about)), h("div.actions", controls));

function browserRows() {
  const chooser = (name, label, options) => {
    const element = select(name, [["auto", t("Automatic")], ...options], preference(name), (value) => {
      prefer(name, value);
      refresh();
    });
    element.ariaLabel = label;
    return row(label, null, element);
  };
  const signOut = () => {
    dropToken();
    location.reload();
  };
  return [
    chooser("theme", t("Theme"), [
      ["light", t("Light")],
      ["dark", t("Dark")],
    ]),
    chooser("language", t("Language"), [
      ["en", "English"],
      ["zh", "中文"],
    ]),
    row(t("Signed in"), null, button(t("Sign out"), signOut)),
  ];
}

async function tune(name, value) {
  await call("config.tune", { name, value });
  done(t("Saved {name}", { name }));
}

function control({ name, value }, { type, values }) {
  const element = {
    switch: () => h("input", { type: "checkbox", role: "switch", name, checked: value }),
    number: () => h("input", { type: "number", step: "any", name, value }),
    choice: () =>
      select(
        name,
        values.map((each) => [each, each]),
        value,
      ),
  }[type]();
  element.ariaLabel = name;
  element.addEventListener("change", async () => {
    const failed = await whileBusy(element, () =>
      tune(name, type === "switch" ? element.checked : element.value),
    );
    if (!failed) return;
    toast(failed);
    Object.assign(element, type === "switch" ? { checked: value } : { value });
  });
  return element;
}

function settingRow(setting, choices) {
  const { name, value } = setting,
    about = withCode((language() === "zh" && descriptions[name]) || setting.description);
  if (!choices)
    return row(
      h("code", name),
      about,
      value === "" ? h("span.quiet", t("Not set")) : h("code.value", String(value)),
    );
  const reset = value !== setting.default && button(t("Reset"), () => tune(name, setting.default), "small");
  return row(h("code", name), about, reset, control(setting, choices));
}

async function storeSections() {
  const [all, choices] = await Promise.all([
    call("config.list"),
    may("config.tune") ? call("config.choices") : {},
  ]);
  const rows = (settings) =>
    h(
      "ul.card.rows",
      settings.map((each) => settingRow(each, choices[each.name])),
    );
  const fixed = all.filter(({ name }) => !choices[name]);
  return [
    [
      ...Map.groupBy(
        all.filter(({ name }) => choices[name]),
        ({ name }) => name.split(".")[0],
      ),
    ].map(([name, settings]) =>
      section(descriptions[name] && language() === "zh" ? descriptions[name] : name, rows(settings)),
    ),
    section(
      t("Changed only on the server"),
      h(
        "p.quiet.lead",
        withCode(
          t("Paths, addresses and what may be sent to another host are set with `memctl config set`."),
        ),
      ),
      rows(fixed),
    ),
  ];
}

export const settings = async () => [
  heading(t("Settings"), t("Changes take effect at once.")),
  section(t("This browser"), h("ul.card.rows", browserRows())),
  may("config.list") && (await storeSections()),
];
