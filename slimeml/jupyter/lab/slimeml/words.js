// Every sentence that the extension shows goes through `tr`, with a plain literal first.

/** The text in the reader's language, with each value in the {braces} that have its name. */
export function tr(text, values = {}) {
  return text.replace(/\{(\w+)\}/g, (field, name) => values[name] ?? field);
}
