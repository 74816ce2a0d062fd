// The thread that runs one notebook's Python. kernel.js calls the functions below.
import { loadPyodide } from "./python.js";
import "./jupyterlite-worker.js"; // the kernel's own, which the site's build puts here
import { Folder } from "./worker-files.js";

const ALARM_EVERY = 250; // ms
const SIGINT = 2;

let pyodide, folder, alarm;
loadPyodide().then((loaded) => {
  pyodide = loaded;
  folder = new Folder(pyodide.FS, pyodide.index.lessons);
  pyodide.setInterruptBuffer(signals);
  const report = () => postMessage({ crashed: true }); // in place of JupyterLite's log entry
  Object.defineProperty(pyodide._api, "on_fatal", { get: () => report, set() {} });
}, console.error);

function hasRung() {
  const request = new XMLHttpRequest();
  request.open("GET", alarm, false);
  try {
    request.send();
  } catch {}
  return request.status !== 200;
}

// Python reads `signals[0]` many times in each millisecond, as it would read shared memory.
let [reads, nextLook] = [0, 0];
const signals = {
  get 0() {
    if (++reads % 64 || !alarm || performance.now() < nextLook) return 0;
    nextLook = performance.now() + ALARM_EVERY;
    if (!hasRung()) return 0;
    alarm = null;
    return SIGINT;
  },
  set 0(_) {},
};

const functions = {
  watchAlarm: (address) => void (alarm = address),
  enter: (path) => void pyodide.pyimport("slimeml.jupyter.in_browser").enter(folder.at(path)),
  write: (file) => folder.write(file),
  rename: (oldPath, path) => folder.rename(oldPath, path),
  changes: () => folder.changes(),
};

addEventListener("message", ({ data, ports: [port] }) => {
  nextLook = performance.now() + ALARM_EVERY; // only long work can be interrupted
  if (!data.slimeml) return;
  try {
    port.postMessage({ result: functions[data.slimeml](...data.values) });
  } catch (error) {
    port.postMessage({ error: String(error.message ?? error.errno) });
  }
});
