// Loads Python and the course's packages, in a worker. tools/live/packages.py describes them.
import { addFile, addRemoteFile, download, SITE } from "./worker-files.js";

async function gunzip(address, options) {
  const { body } = await download(address);
  return new Response(body.pipeThrough(new DecompressionStream("gzip")), options);
}

/** A plain server compresses nothing, so Pyodide's largest file is compressed by the build. */
function supplyWasm(address) {
  const wasm = gunzip(address, { headers: { "Content-Type": "application/wasm" } });
  const stock = fetch;
  self.fetch = (url, options) => (`${url}`.endsWith(".asm.wasm") ? wasm : stock(url, options));
}

// If the browser cannot start Pyodide's WebAssembly, Pyodide only logs that, and waits for ever.
const refused = new Promise((_, fail) => {
  const start = WebAssembly.instantiateStreaming;
  WebAssembly.instantiateStreaming = (...values) => start(...values).catch(fail);
});

async function startRuntime({ runtime, stdlib, wasm, wheels, env }) {
  if (wasm) supplyWasm(wasm);
  const indexURL = new URL(runtime, SITE).href;
  const { loadPyodide } = await import(`${indexURL}pyodide.mjs`);
  const stdLibURL = new URL(stdlib, SITE).href;
  return Promise.race([loadPyodide({ indexURL, stdLibURL, packages: wheels, env }), refused]);
}

async function load() {
  const index = await (await download("python/index.json", { cache: "no-cache" })).json();
  const unpacking = gunzip(index.pack).then((file) => file.arrayBuffer());
  const [pyodide, pack] = await Promise.all([startRuntime(index), unpacking]);
  let offset = 0;
  for (const [name, size, address] of index.files) {
    const path = `${index.folder}/${name}`;
    if (address) addRemoteFile(pyodide.FS, path, size, address);
    else addFile(pyodide.FS, path, new Uint8Array(pack, offset, size));
    offset += address ? 0 : size;
  }
  for (const name of index.unpacked) pyodide.loadedPackages[name] = "default channel";
  pyodide.runPython("import importlib; importlib.invalidate_caches()");
  pyodide.pyimport("slimeml.jupyter.in_browser").start();
  return Object.assign(pyodide, { index });
}

const loading = load();

/** JupyterLite's worker calls this, in place of Pyodide's function of the same name. */
export const loadPyodide = () => loading;
