// The learner's files. JupyterLite keeps them in the browser, over the lessons that the site has.
import { config } from "../config.js";

/** The address of the live course. It also names its storage, apart from other sites'. */
export const SITE = new URL(config.baseUrl, location).href;

const escaped = (path) => path.replaceAll("%", "%25"); // JupyterLite takes a path for an address

function toBytes({ format, content }) {
  if (format === "base64") return Uint8Array.from(atob(content), (letter) => letter.charCodeAt(0));
  return new TextEncoder().encode(format === "json" ? JSON.stringify(content, null, 1) : content);
}

const toBase64 = (bytes) =>
  new Promise((done) => {
    const reader = new FileReader();
    reader.onload = () => done(reader.result.split(",")[1] ?? "");
    reader.readAsDataURL(new Blob([bytes]));
  });

/** Do for each notebook that is opened what Jupyter's server does, and JupyterLite does not. */
export function readAsServer(contents) {
  const get = contents.get.bind(contents);
  contents.get = async (path, options) => {
    if (!options?.content || options.type !== "notebook") return get(path, options);
    const model = await get(path, { ...options, format: "json" });
    for (const { metadata, outputs = [] } of model.content.cells ?? []) {
      delete metadata?.trusted; // a file that called itself trusted could run scripts
      for (const { data = {} } of outputs) {
        for (const [type, lines] of Object.entries(data)) {
          if (Array.isArray(lines) && !type.endsWith("json")) data[type] = lines.join("");
        }
      }
    }
    return model;
  };
}

/** A file is `{path, bytes}`, a folder is `{path, folder: true}`, and `{path}` is neither. */
export class Storage {
  /** Each is called with `{path, oldPath}` when this page or another one changes a file. */
  listeners = new Set();

  constructor(contents, models) {
    Object.assign(this, { contents, models });
    const otherPages = new BroadcastChannel(`slimeml ${SITE}`);
    const tell = (change) => this.listeners.forEach((listener) => listener(change));
    otherPages.onmessage = ({ data }) => tell(data);
    contents.fileChanged.connect((_, { oldValue, newValue }) => {
      const change = { path: (newValue ?? oldValue).path, oldPath: newValue && oldValue?.path };
      tell(change);
      otherPages.postMessage(change);
      // Without this, a browser that is short of room may delete the files.
      this.persistence ??= navigator.storage?.persist?.();
    });
  }

  paths() {
    return this.models.keys();
  }

  async read(path) {
    const model = await this.models.getItem(path);
    if (!model) return { path };
    return model.type === "directory" ? { path, folder: true } : { path, bytes: toBytes(model) };
  }

  async write({ path, bytes, folder }) {
    if (!bytes && !folder) return this.contents.delete(escaped(path));
    if (folder) return this.contents.save(escaped(path), { type: "directory", format: "json" });
    return this.contents.save(escaped(path), { format: "base64", content: await toBase64(bytes) });
  }
}
