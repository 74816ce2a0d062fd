// The browser's half of the workbench's table, search, weights and code (see sheet.py and search_bar.py).
// The reader's text only ever goes into textContent, so it is never taken for HTML or mathematics.

const PIECE = 2 ** 21; // bytes; a stock server drops the connection at a message over 10 MiB
const ROLES = ["unused", "input", "target"];

function add(parent, tag, name, properties = {}) {
  const element = Object.assign(document.createElement(tag), properties);
  if (name) element.className = `slimeml-${name}`;
  return parent.appendChild(element);
}

function menu(parent, label, choices, chosen, onchange) {
  const select = add(parent, "select", "", { ariaLabel: label });
  for (const [text] of choices) add(select, "option", "", { textContent: text });
  select.selectedIndex = Math.max(0, choices.findIndex(([, value]) => value === chosen));
  select.onchange = () => onchange(choices[select.selectedIndex][1]);
  return select;
}

function renderSheet(model, el, say) {
  const bar = add(el, "div", "sources");
  const picker = add(bar, "input", "", { type: "file", accept: ".csv,.tsv,.txt,.dat,.data,.xlsx", hidden: true });
  add(bar, "button", "upload", { textContent: say("upload") }).onclick = () => picker.click();
  const paste = add(bar, "textarea", "paste", {
    rows: 1,
    placeholder: say("pasteHint"),
    ariaLabel: say("paste"),
  });
  const examples = [[say("exampleHint"), null], ...model.get("examples")];
  const example = menu(bar, say("example"), examples, null, (name) => {
    if (name) request("example", { name });
    example.selectedIndex = 0;
  });
  const [title, saved] = [add(el, "div", "title"), add(el, "div", "saved")];
  const details = add(el, "details", "reading");
  const [summary, overrides] = [add(details, "summary"), add(details, "div", "overrides")];
  const encodings = add(el, "div", "encodings", { role: "group", ariaLabel: say("encodings") });
  const preview = add(add(el, "div", "preview"), "table");
  const problem = add(el, "div", "alert", { role: "alert" });
  const leftOut = add(el, "div", "left-out", { role: "status" });
  el.dataset.lmSuppressShortcuts = true;

  function request(action, content, buffers) {
    el.classList.add("slimeml-waiting");
    model.send({ action, ...content }, undefined, buffers);
  }

  let latest = 0;
  async function upload(blob, name) {
    const mine = ++latest;
    const [megabytes, limit] = [blob.size / 2 ** 20, model.get("limit") / 2 ** 20];
    if (megabytes > limit) {
      problem.textContent = say(name ? "fileTooLarge" : "textTooLarge", { name, size: megabytes.toFixed(1), limit });
      return;
    }
    try {
      for (let start = 0; start === 0 || start < blob.size; start += PIECE) {
        const piece = await blob.slice(start, start + PIECE).arrayBuffer();
        if (mine !== latest) return;
        title.textContent = say(name ? "readingFile" : "readingText", { name });
        request("piece", { name, start, size: blob.size }, [piece]);
      }
    } catch (error) {
      show();
      problem.textContent = say("unreadable", { name, why: error.message });
    }
  }

  picker.onchange = async () => {
    if (picker.files[0]) await upload(picker.files[0], picker.files[0].name);
    picker.value = ""; // so that the same file can be chosen again once it is mended
  };
  paste.onpaste = (event) => {
    event.preventDefault();
    paste.value = "";
    upload(new Blob([event.clipboardData.getData("text/plain")]), null);
  };
  paste.onkeydown = (event) => event.stopPropagation(); // or the notebook would take Enter
  let typing;
  paste.oninput = () => {
    clearTimeout(typing);
    paste.rows = Math.min(paste.value.split("\n").length, 6);
    if (paste.rows > 1) typing = setTimeout(() => upload(new Blob([paste.value]), null), 600);
  };
  el.ondragover = (event) => event.preventDefault();
  el.ondrop = (event) => {
    const file = event.dataTransfer.files[0];
    if (!file) return;
    event.preventDefault();
    event.stopPropagation();
    upload(file, file.name);
  };

  function showReading(reading) {
    details.open ||= reading.failed;
    summary.textContent = say(reading.failed ? "howToRead" : "readWith", reading);
    for (const { name, label, choices, chosen } of reading.overrides) {
      const parent = add(overrides, "label", "", { textContent: label });
      menu(parent, label, choices, chosen, (value) => request("option", { name, value }));
    }
    if (reading.encodings.length < 2) return;
    add(encodings, "span", "", { textContent: say("encodingGuess") });
    for (const { name, label, header, chosen } of reading.encodings) {
      const about = { textContent: header, title: label, ariaLabel: `${header} (${label})`, ariaPressed: chosen };
      add(encodings, "button", "", about).onclick = () => request("option", { name: "encoding", value: name });
    }
  }

  function showColumns({ columns, rows }) {
    const [names, roles] = [add(add(preview, "thead"), "tr"), add(preview.tHead, "tr")];
    add(names, "th", "", { textContent: say("row") });
    add(roles, "td");
    columns.forEach(({ name, kind, role, category }, column) => {
      const heading = add(names, "th", role, { scope: "col" });
      for (const word of name.split(/(?<=_)/)) heading.append(word, document.createElement("wbr"));
      const cell = add(roles, "td", role);
      const choose = (change) => request("column", { column, role, category, ...change });
      menu(cell, say("useOf", { name }), ROLES.map((r) => [say(r), r]), role, (role) => choose({ role }));
      const label = add(cell, "label");
      const box = add(label, "input", "", { type: "checkbox", ariaLabel: say("holdsCategories", { name }) });
      Object.assign(box, { checked: category || kind === "text", disabled: kind === "text" });
      box.onchange = () => choose({ category: box.checked });
      label.append(say("categories"));
    });
    const body = add(preview, "tbody");
    for (const [label, ...cells] of rows) {
      const row = add(body, "tr");
      add(row, "th", "", { textContent: label, scope: "row" });
      cells.forEach((text, j) => add(row, "td", columns[j].role, { textContent: text }));
    }
  }

  // A table that is too wide for the page opens with its target in sight.
  const targetFinder = new ResizeObserver(([{ target: heading }]) => {
    if (!heading.offsetWidth) return; // not on the page yet
    preview.parentNode.scrollLeft = heading.offsetLeft + heading.offsetWidth + 1 - preview.parentNode.clientWidth;
    targetFinder.disconnect();
  });

  function show() {
    const state = model.get("state");
    const focused = el.contains(document.activeElement) && document.activeElement.ariaLabel;
    const scrolled = preview.parentNode.scrollLeft;
    el.classList.remove("slimeml-waiting");
    const isNew = title.textContent !== state.title;
    title.textContent = state.title;
    saved.textContent = state.saved;
    details.hidden = !state.reading;
    overrides.replaceChildren();
    encodings.replaceChildren();
    if (state.reading) showReading(state.reading);
    preview.replaceChildren();
    if (state.columns.length) showColumns(state);
    preview.parentNode.scrollLeft = scrolled;
    const target = preview.querySelector("th.slimeml-target");
    if (target && isNew) targetFinder.observe(target);
    problem.textContent = state.problem + (state.reading?.failed ? `\n${say("useTheMenus")}` : "");
    leftOut.textContent = state.left_out.join("\n");
    const controls = [...el.querySelectorAll("select, input, button")];
    controls.find((control) => focused && control.ariaLabel === focused)?.focus({ preventScroll: true });
  }
  model.on("change:state", show);
  show();
}

function renderSearch(model, el, say) {
  el.classList.add("slimeml-search");
  const [button, note] = [add(el, "button"), add(el, "span")];
  function show() {
    const { note: text, turn } = model.get("search");
    [button.textContent, note.textContent] = [say(turn ? "stop" : "search"), text];
    button.onclick = () => model.send({ action: turn ? "stop" : "start" });
    if (turn) model.send({ action: "continue", turn });
  }
  model.on("change:search", show);
  show();
}

function renderWeights(model, el, say) {
  el.classList.add("slimeml-weights");
  el.dataset.pending = say("pending");
  const box = add(el, "div", "weights-box", { tabIndex: 0 });
  const table = add(box, "table", "", { ariaLabel: say("weights") });
  const note = add(el, "div", "weights-note");
  function show() {
    const { headings = [], rows = [], note: text = "" } = model.get("weights");
    [note.textContent, box.hidden] = [text, !rows.length];
    table.replaceChildren();
    const head = add(add(table, "thead"), "tr");
    for (const textContent of [say("input"), ...headings]) add(head, "th", "", { textContent });
    const body = add(table, "tbody");
    for (const [name, ...cells] of rows) {
      const row = add(body, "tr");
      add(row, "th", "", { textContent: name, scope: "row" });
      for (const textContent of cells) add(row, "td", "", { textContent });
    }
  }
  model.on("change:weights", show);
  show();
}

function renderCode(model, el, say) {
  el.dataset.pending = say("pending");
  const heading = add(el, "div", "code-heading", { textContent: say("code") });
  const copy = add(heading, "button", "", { textContent: say("copy") });
  const code = add(el, "pre", "code");
  copy.onclick = async () => {
    getSelection().selectAllChildren(code); // where there is no clipboard, Ctrl+C then works
    await navigator.clipboard.writeText(code.textContent);
    copy.textContent = say("copied");
  };
  const show = () => ([code.textContent, copy.textContent] = [model.get("code"), say("copy")]);
  model.on("change:code", show);
  show();
}

export default {
  render({ model, el }) {
    el.classList.add("slimeml-sheet");
    const say = (key, fields) => model.get("words")[key].replace(/\{(\w+)\}/g, (_, field) => fields[field]);
    const panels = { state: renderSheet, search: renderSearch, weights: renderWeights, code: renderCode };
    panels[Object.keys(panels).find((name) => model.get(name) !== undefined)](model, el, say);
  },
};
