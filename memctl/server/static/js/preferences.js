// Theme and language, which the browser keeps.

export const preference = (name) => localStorage.getItem(`memctl.${name}`) ?? "auto";

export function language() {
  const chosen = preference("language");
  return chosen === "auto" ? (navigator.language.startsWith("zh") ? "zh" : "en") : chosen;
}

export function prefer(name, value) {
  localStorage.setItem(`memctl.${name}`, value);
  applyPreferences();
}

export function applyPreferences() {
  document.documentElement.dataset.theme = preference("theme");
  document.documentElement.lang = language() === "zh" ? "zh-CN" : "en";
}
