// The host of the lessons on the website, where the browser keeps the files and runs Python.
import { config } from "../config.js";
import { addBar } from "./bar.js";
import { Copies } from "./copies.js";
import { addKernel } from "./kernel.js";
import { readAsServer, Storage } from "./storage.js";

const NARROW = 1000; // px: with less, a lesson needs the room of the list of files

const hasPath = new URLSearchParams(location.search).has("path");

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

  // Each open notebook costs a whole Python, so a reload opens only the one in front.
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
  };
}
