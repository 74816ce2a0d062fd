// JupyterLite's Pyodide kernel, made to behave as ipykernel does. Every use of its private names
// is here. It needs no service worker and no shared memory, which a plain http:// site cannot have.
import { config } from "../config.js";
import { tr } from "../words.js";
import { SITE } from "./storage.js";

const NAME = "python3"; // as the notebooks call their kernel
// The Python packages that JupyterLite would install, one after another, unless it is told not to.
const INSTALLED = ["micropip", "piplite", "ipykernel", "comm", "pyodide-kernel", "jedi", "ipython"];

const beside = (name) => new URL(name, import.meta.url).href;

function startWorker() {
  const worker = new Worker(beside("worker.js"), { type: "module", name: SITE });
  worker.failure = new Promise((_, fail) => worker.addEventListener("error", fail));
  return worker;
}
const early = [startWorker()]; // the first Python loads while JupyterLab does

// With shared memory, JupyterLite would talk to the worker in another way.
Object.defineProperty(window, "crossOriginIsolated", { value: false });

/** Returns a function that says whether a session's Python could be loaded. */
export async function addKernel(app, library, storage) {
  const { KernelMessage } = await library("@jupyterlab/services");
  const { IKernelClient, IKernelSpecs } = await library("@jupyterlite/services");
  const { PyodideKernel } = await library("@jupyterlite/pyodide-kernel");
  const client = await app.resolveRequiredService(IKernelClient);
  const { sessions } = app.serviceManager;

  class Kernel extends PyodideKernel {
    #changes = []; // to files, that Python has not seen yet
    #waiting = new Set(); // messages
    #unwanted = new WeakSet(); // cells that were waiting when another one failed
    #queue;
    #alarm;

    constructor(options) {
      super(options);
      const listener = (change) => this.#changes.push(change);
      storage.listeners.add(listener);
      this.disposed.connect(() => storage.listeners.delete(listener));
      this.loaded = Promise.race([super.ready, this._worker.failure]).then(async () => {
        this.#changes = (await storage.paths()).map((path) => ({ path }));
        this.#setAlarm();
      });
      this.#queue = this.loaded;
      this._worker.addEventListener("message", ({ data }) => data.crashed && this.#restart());
    }

    initWorker() {
      return early.pop() ?? startWorker();
    }

    /** Call one of the functions in worker.js. */
    #call(name, ...values) {
      const { port1, port2 } = new MessageChannel();
      this._worker.postMessage({ slimeml: name, values }, [port2]);
      return new Promise((done, fail) => {
        port1.onmessage = ({ data }) => ("error" in data ? fail(data.error) : done(data.result));
      });
    }

    /** A busy worker hears no message, but it can see that this address has stopped working. */
    #setAlarm() {
      this.#alarm = URL.createObjectURL(new Blob());
      this.#call("watchAlarm", this.#alarm);
    }

    interrupt() {
      if (!this.#alarm) return;
      URL.revokeObjectURL(this.#alarm);
      this.#setAlarm();
    }

    /** JupyterLite's own queue drops every message, even a slider's, when a cell fails. */
    async handleMessage(message) {
      this.#waiting.add(message);
      this.#queue = this.#queue.then(() => this.#handle(message).catch(console.error));
    }

    async #handle(message) {
      const type = message.header.msg_type;
      this.#waiting.delete(message);
      if (this.#unwanted.has(message)) {
        this.#send(message, "shell", "execute_reply", { status: "aborted" });
        return this._idle(message);
      }
      for (const { path, oldPath } of this.#changes.splice(0)) {
        if (oldPath) await this.#call("rename", oldPath, path);
        await this.#call("write", await storage.read(path));
      }
      if (type === "comm_info_request") {
        const reply = await this.commInfoRequest(message.content); // which JupyterLite never sends
        this.#send(message, "shell", "comm_info_reply", reply);
      }
      await super.handleMessage(message);
      for (const file of await this.#call("changes")) await storage.write(file).catch(warn(file));
    }

    async executeRequest(content) {
      const session = [...sessions.running()].find(({ kernel }) => kernel?.id === this.id);
      await this.#call("enter", session?.path ?? "");
      const reply = await super.executeRequest(content);
      if (reply.status === "error" && content.stop_on_error) {
        for (const message of this.#waiting) {
          if (message.header.msg_type === "execute_request") this.#unwanted.add(message);
        }
      }
      return reply;
    }

    // A picture's request asks for neither word, which would make the page redraw its status.
    _busy(message) {
      if (!message.metadata.slimeml_quiet) super._busy(message);
    }

    _idle(message) {
      if (!message.metadata.slimeml_quiet) super._idle(message);
    }

    #restart() {
      if (this.isDisposed) return;
      this.#send(this.parent, "iopub", "status", { execution_state: "restarting" });
      client.restart(this.id);
    }

    #send({ header: parentHeader }, channel, msgType, content) {
      const { session } = parentHeader;
      const message = { channel, msgType, session, parentHeader, content };
      this._sendMessage(KernelMessage.createMessage(message));
    }
  }

  const warn = ({ path }) => (error) => {
    const message = tr("The browser could not keep the file {path}: {error}", { path, error });
    const options = { autoClose: false };
    app.commands.execute("apputils:notify", { message, type: "error", options });
  };

  (await app.resolveRequiredService(IKernelSpecs)).register({
    spec: { name: NAME, display_name: "Python 3", language: "python", argv: [], resources: {} },
    create: async (options) =>
      new Kernel({
        ...options,
        pyodideUrl: beside("python.js"),
        loadPyodideOptions: { packages: INSTALLED },
        disablePyPIFallback: config.slimemlSite.offline,
        mountDrive: false,
      }),
  });
  client.interrupt = async (id) => (await client.getModel(id)).interrupt();

  // JupyterLite would give one kernel to two notebooks that have the same name in two folders.
  const startNew = sessions.startNew.bind(sessions);
  sessions.startNew = (model, options) => startNew({ ...model, name: model.path }, options);

  return async (session) => {
    const kernel = await client.getModel(session.session.kernel.id);
    return kernel?.loaded.then(() => true, () => kernel.isDisposed) ?? true;
  };
}
