// The host of the lessons on the website, where the browser keeps the files and runs Python.
import { config } from "../config.js";
import { addBar } from "./bar.js";
import { Copies } from "./copies.js";
import { addKernel } from "./kernel.js";
import { readAsServer, Storage } from "./storage.js";

const NARROW = 1000; // px: with less, a lesson needs the room of the list of files
const MOST_PYTHONS = 3; // each takes some hundreds of megabytes

const hasPath = new URLSearchParams(location.search).has("path");

/** Stop the Python of each lesson that was not among the last few in front. Its work is saved. */
function limitPythons(shell) {
  let recent = [];
  shell.currentChanged.connect((_, { newValue: tab }) => {
    if (!tab?.sessionContext) return;
    recent = [tab, ...recent.filter((other) => other !== tab && !other.isDisposed)];
    for (const { node, sessionContext } of recent.slice(MOST_PYTHONS)) {
      if (node.dataset.lesson === "live") sessionContext.shutdown();
    }
  });
}

export default async function (app, library) {
  const { IDefaultDrive } = await library("@jupyterlab/services");
  const { ILocalForage } = await library("@jupyterlite/localforage");
  const { localforage } = await app.resolveRequiredService(ILocalForage);
  const drive = await app.resolveRequiredService(IDefaultDrive);
  const storage = new Storage(app.serviceManager.contents, await drive.storage);
  readAsServer(storage.contents);
  const copies = await Copies.open(storage, localforage);
  const hasLoaded = await addKernel(app, library, storage);
  await addBar(app, library, storage, copies.lessons);
  limitPythons(app.shell);

  // A reload opens only the notebook in front.
  app.shell.currentPathChanged.connect((_, { newValue: path }) => {
    if (path) history.replaceState(null, "", `?${new URLSearchParams({ path })}${location.hash}`);
  });
  app.restored.then(() => {
    if (!hasPath) app.commands.execute("docmanager:open", { path: config.slimemlSite.firstLesson });
    if (innerWidth < NARROW) app.shell.collapseLeft();
  });
  return {
    inspect: (notebook) => copies.inspect(notebook),
    adopt: (notebook) => copies.adopt(notebook),
    hasLoaded,
    savesAll: true,
  };
}
