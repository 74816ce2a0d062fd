// Finds the best section of each page in PAGES, which search.py writes. It matches plain text, so
// it also works in languages that have no spaces. A passage is [text, LaTeX of each formula…].

const FORMULA = "\ufffc";
const EXCERPT = { before: 60, length: 220 }; // in characters

/** A pattern for a word. An English one may have another ending, or -ize for -ise. */
function wordPattern(word) {
  if (!/^[a-z]+$/i.test(word)) return word.replace(/(?<=..)ー$/, "ー?"); // as in パラメーター
  const stem = word.replace(/(?<=.{4})(ing|ed|es|e|s)$/i, "").replace(/(?<=[iy])[sz]/gi, "[sz]");
  return `(?<![a-z])${stem}${word.length > 3 ? "[a-z]*" : "s?(?![a-z])"}`;
}

const count = (pattern, texts) => texts.join("\n").match(pattern)?.length ?? 0;
const texts = (passages) => passages.map(([text]) => text);

/** The largest part of one of these short texts that a pattern matches, from 0 to 1. */
const share = (pattern, names) =>
  Math.max(0, ...names.map((name) => (name.match(pattern)?.[0].length ?? 0) / (name.length || 1)));

/** A term in bold counts most, because that is where a lesson defines it. */
function score(pattern, section) {
  return (
    8 * share(pattern, section.terms) ** 2 +
    5 * share(pattern, [section.heading[0]]) ** 0.5 +
    Math.log2(1 + count(pattern, texts(section.prose)) + count(pattern, texts(section.code)) / 2)
  );
}

/** The pages with a section that has all the words, best first. */
function find(words) {
  const parts = words.map(wordPattern);
  const each = parts.map((part) => new RegExp(part, "giu"));
  const phrase = new RegExp(parts.join("[^\\p{L}\\p{N}\\n]{0,2}"), "giu");
  const anyWord = new RegExp(parts.join("|"), "giu");
  const isCode = /[a-z][A-Z]|_/.test(words.join(" "));
  const results = PAGES.flatMap((page) => {
    const hits = page.sections
      .map((section) => ({ section, least: Math.min(...each.map((word) => score(word, section))) }))
      .filter(({ least }) => least > 0)
      .map(({ section, least }) => ({ section, points: score(phrase, section) + least / 10 }))
      .sort((a, b) => b.points - a.points);
    if (!hits.length) return [];
    const total = hits.reduce((sum, hit) => sum + hit.points, 0);
    const title = 8 * Math.sign(count(phrase, [page.sections[0].heading[0]]));
    const weight = page.isLesson === isCode ? 1 : 2; // the manual for a name, else the lessons
    const points = weight * (hits[0].points + Math.log2(1 + total) + title);
    return [{ page, section: hits[0].section, points, phrase, anyWord }];
  });
  return results.sort((a, b) => b.points - a.points);
}

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** The nodes that show a passage, with its formulas, and with the matches marked. */
function show([text, ...formulas], pattern) {
  return text.split(new RegExp(`(${FORMULA}|${pattern.source})`, "iu")).map((part, i) => {
    if (i % 2 === 0) return part;
    if (part !== FORMULA) return element("mark", {}, part);
    return element("span", { className: "math" }, `\\(${formulas.shift()}\\)`);
  });
}

/** A short passage around the first match in a section. */
function excerpt({ section, phrase, anyWord }) {
  const all = [...section.prose, ...section.code];
  const having = (pattern) => all.find(([text]) => text.search(pattern) >= 0);
  const [text, ...formulas] = having(phrase) ?? having(anyWord) ?? all[0] ?? [""];
  const match = text.search(text.search(phrase) >= 0 ? phrase : anyWord);
  const start = Math.max(0, match - EXCERPT.before);
  let part = text.slice(start, start + EXCERPT.length);
  if (start + EXCERPT.length < text.length) part = part.replace(/ ?[a-z]*$/i, "…");
  if (start > 0) part = part.replace(/^[a-z]* ?/i, "…");
  return [part, ...formulas.slice(text.slice(0, start).split(FORMULA).length - 1)];
}

function item(result) {
  const { page, section, anyWord } = result;
  const [top] = page.sections;
  const link = element("a", { href: `${page.address}#${section.id}` }, ...show(top.heading, anyWord));
  if (section !== top) link.append(" › ", ...show(section.heading, anyWord));
  return element("li", {}, link, element("p", {}, ...show(excerpt(result), anyWord)));
}

function search(query) {
  const plain = query.replace(/[！-～]/g, (letter) => letter.normalize("NFKC"));
  const words = plain.match(/[\p{L}\p{M}\p{N}_]+/gu);
  if (!words) return [];
  const results = find(words);
  if (results.length) return results;
  const pieces = new Intl.Segmenter(document.documentElement.lang, { granularity: "word" });
  return find(words.flatMap((word) => Array.from(pieces.segment(word), ({ segment }) => segment)));
}

const query = new URLSearchParams(location.search).get("q")?.trim();
if (query) {
  for (const input of document.querySelectorAll("input[name=q]")) input.value = query;
  for (const link of document.querySelectorAll(".languages a")) link.search = location.search;
  const results = search(query);
  const line = document.getElementById("search-status");
  const { found, none } = line.dataset;
  line.textContent = results.length ? found.replace("{count}", results.length) : none;
  document.getElementById("search-results").append(...results.map(item));
}
