// Runs rehearse.py in Pyodide, under Node.js, in the working folder of packages.py.
import { readFileSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const { release, wheels, folder, env } = JSON.parse(readFileSync("job.json"));
const { loadPyodide } = await import(pathToFileURL(`${release}/pyodide.mjs`));
const pyodide = await loadPyodide({ indexURL: release, packages: wheels, env });
pyodide.mountNodeFS("/work", ".");
pyodide.mountNodeFS(folder, "packages");

const { FS } = pyodide;
const [open, opened] = [FS.open, new Set()];
FS.open = (path, ...rest) => {
  const stream = open.call(FS, path, ...rest);
  if (stream.path.startsWith(folder)) opened.add(stream.path.slice(folder.length + 1));
  return stream;
};
try {
  pyodide.runPython("import matplotlib.font_manager"); // which opens every font, once, to list it
  for (const name of opened) if (name.includes("/fonts/")) opened.delete(name);
  pyodide.runPython(readFileSync(new URL("rehearse.py", import.meta.url), "utf8"));
} catch ({ message }) {
  console.error(message); // Node.js would print all of Pyodide's script too
  process.exit(1);
}
writeFileSync("opened.json", JSON.stringify([...opened]));
