// The bar at the top of the page: the language, where the work is kept, and a button that gets it.
import { config } from "../config.js";
import { keptPlace } from "../place.js";
import { tr } from "../words.js";
import { edition, editionOf, editions } from "./language.js";
import { SITE } from "./storage.js";
import { zip } from "./zip.js";

const FOLDER = "slimeml-work";

const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

/** The file that tells the `slimeml` command which lessons the copies came from, in a list. */
async function folderRecord() {
  try {
    const record = await (await fetch(`${SITE}record.json`)).json();
    const text = JSON.stringify({ ...record, language: edition.code });
    return [{ path: ".slimeml.json", bytes: new TextEncoder().encode(text) }];
  } catch {
    return []; // the site is out of reach, and the work matters more
  }
}

export async function addBar(app, library, storage, lessons) {
  const { IDocumentManager } = await library("@jupyterlab/docmanager");
  const { Widget } = await library("@lumino/widgets");
  const documents = await app.resolveRequiredService(IDocumentManager);

  function saveAll() {
    const open = new Set([...app.shell.widgets()].map((tab) => documents.contextForWidget(tab)));
    return Promise.all([...open].map((context) => context?.model.dirty && context.save()));
  }

  async function download() {
    await saveAll().catch(() => {}); // JupyterLab has said why
    const stored = await Promise.all((await storage.paths()).map((path) => storage.read(path)));
    const files = [...stored, ...(await folderRecord())].filter(({ bytes }) => bytes);
    const archive = zip(files.map(({ path, bytes }) => [`${FOLDER}/${path}`, bytes]));
    element("a", { href: URL.createObjectURL(archive), download: `${FOLDER}.zip` }).click();
  }

  /** Open the same lesson at the same cell, or else the first lesson. */
  async function changeEdition({ place }) {
    await saveAll();
    const panel = app.shell.currentWidget;
    const path = panel?.context?.path ?? "";
    const twin = place + path.slice(editionOf(path).place.length);
    const query = { path: place + config.slimemlSite.firstLesson };
    if (twin in lessons) Object.assign(query, { path: twin, cell: keptPlace(panel).top ?? "" });
    location.search = new URLSearchParams(query);
  }

  const menu = element("select", { ariaLabel: tr("Language"), hidden: editions.length < 2 });
  menu.append(...editions.map((one) => new Option(one.name, one.code, false, one === edition)));
  menu.onchange = () => changeEdition(editions[menu.selectedIndex]);
  const bar = Object.assign(new Widget(), { id: "slimeml-bar" });
  bar.node.append(
    menu,
    element("span", { textContent: tr("Your work is kept only in this browser, on this device.") }),
    element("button", {
      textContent: tr("Download my work"),
      title: tr("If the browser's data is cleared, your work is lost. Download it to keep it."),
      onclick: download,
    }),
  );
  app.shell.add(bar, "header");
}
