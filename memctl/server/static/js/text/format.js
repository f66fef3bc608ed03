// Times, sizes and ids as people read them.

import { h } from "../dom.js";
import { language } from "../preferences.js";
import { t } from "./translate.js";

const formats = new Map();

/** Making a format takes far longer than using one. */
function formatted(time, style) {
  const locale = navigator.language.startsWith(language()) ? navigator.language : language();
  const key = JSON.stringify([locale, style]);
  if (!formats.has(key)) formats.set(key, new Intl.DateTimeFormat(locale, style));
  return formats.get(key).format(new Date(time));
}

export function day(time) {
  const date = new Date(time).toDateString(),
    today = new Date();
  if (date === today.toDateString()) return t("Today");
  today.setDate(today.getDate() - 1);
  return date === today.toDateString() ? t("Yesterday") : formatted(time, { dateStyle: "long" });
}

export const clock = (time) => h("time", { datetime: time }, formatted(time, { timeStyle: "short" }));

export const date = (time) => h("time", { datetime: time }, formatted(time, { dateStyle: "medium" }));

export const moment = (time) =>
  h("time", { datetime: time }, formatted(time, { dateStyle: "medium", timeStyle: "short" }));

export function size(bytes) {
  const power = Math.min(3, Math.floor(Math.log2(bytes || 1) / 10));
  return `${Number((bytes / 1024 ** power).toFixed(1))} ${["B", "KiB", "MiB", "GiB"][power]}`;
}

export const shortId = (id) => (/^[0-9a-f-]{16,}$/.test(id) ? id.slice(0, 8) : id);

/** memctl's own messages put commands between backticks. */
export const withCode = (message) => message.split("`").map((part, n) => (n % 2 ? h("code", part) : part));

/** A name at the start, such as a file's, is left as it is spelled. */
export const sentence = (message) => message.replace(/^[a-z](?=[a-z]* )/, (letter) => letter.toUpperCase());
