// Says where the work is kept, beside a button that downloads all of it.
import { tr } from "../words.js";
import { SITE } from "./storage.js";
import { zip } from "./zip.js";

const FOLDER = "slimeml-work";
const RECORD = ".slimeml.json"; // tells the `slimeml` command which lessons these copies came from

export async function addDownloadButton(app, library, storage) {
  const { IDocumentManager } = await library("@jupyterlab/docmanager");
  const { Widget } = await library("@lumino/widgets");
  const documents = await app.resolveRequiredService(IDocumentManager);

  async function download() {
    const open = new Set([...app.shell.widgets()].map((tab) => documents.contextForWidget(tab)));
    await Promise.allSettled([...open].map((context) => context?.model.dirty && context.save()));
    const files = await Promise.all((await storage.paths()).map((path) => storage.read(path)));
    const record = await fetch(`${SITE}record.json`).catch(() => null); // the site may be out of reach
    if (record?.ok) files.push({ path: RECORD, bytes: new Uint8Array(await record.arrayBuffer()) });
    const named = files.filter(({ bytes }) => bytes).map((f) => [`${FOLDER}/${f.path}`, f.bytes]);
    const link = document.createElement("a");
    Object.assign(link, { href: URL.createObjectURL(zip(named)), download: `${FOLDER}.zip` }).click();
  }

  const [sentence, button] = ["span", "button"].map((tag) => document.createElement(tag));
  sentence.textContent = tr("Your work is kept only in this browser, on this device.");
  button.textContent = tr("Download my work");
  button.title = tr("If the browser's data is cleared, your work is lost. Download it to keep it.");
  button.onclick = download;
  const bar = Object.assign(new Widget(), { id: "slimeml-work" });
  bar.node.append(sentence, button);
  app.shell.add(bar, "header");

  // Without this, a browser that is short of room may delete the files.
  storage.listeners.add(function askToKeep() {
    storage.listeners.delete(askToKeep);
    navigator.storage?.persist?.();
  });
}
