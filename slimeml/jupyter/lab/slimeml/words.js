// Every sentence that the extension shows goes through `tr`, with a plain literal first.
import translations from "./translations.js";

/** The text in the language of the menus, with each value in the {braces} that have its name. */
export function tr(text, values = {}) {
  const [language] = document.documentElement.lang.split("-");
  const translated = translations[language]?.[text] ?? text;
  return translated.replace(/\{(\w+)\}/g, (field, name) => values[name] ?? field);
}
