// The files that Python sees. They are in the worker's memory, in Emscripten's file system, `FS`.

export const SITE = self.name;
const ROOT = "/lessons";
const EIO = 29;

export async function download(address, options) {
  const response = await fetch(new URL(address, SITE), options);
  if (!response.ok) throw Error(`${response.status} ${response.url}`);
  return response;
}

export function addFile(FS, path, bytes) {
  FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
  FS.writeFile(path, bytes, { canOwn: true });
}

/** Add a file that is downloaded when it is first read. */
export function addRemoteFile(FS, path, size, address) {
  addFile(FS, path, new Uint8Array());
  const { node } = FS.lookupPath(path);
  const set = (value) => Object.defineProperty(node, "contents", { value, writable: true });
  function get() {
    const request = Object.assign(new XMLHttpRequest(), { responseType: "arraybuffer" });
    request.open("GET", new URL(address, SITE), false);
    try {
      request.send();
    } catch {}
    if (request.status !== 200) throw new FS.ErrnoError(EIO);
    node.usedBytes = request.response.byteLength;
    return set(new Uint8Array(request.response)).contents;
  }
  Object.defineProperty(node, "contents", { get, set, configurable: true }).usedBytes = size;
}

/** A copy of the learner's folder. storage.js says how a file is described. */
export class Folder {
  #seen; // the state of each path, when the page last knew it

  constructor(FS, lessons) {
    Object.assign(this, { FS, lessons });
    FS.mkdirTree(ROOT);
    for (const path of Object.keys(lessons)) this.write({ path });
  }

  at(path) {
    return `${ROOT}/${path}`;
  }

  write({ path, bytes, folder }) {
    const { FS } = this;
    if (bytes) addFile(FS, this.at(path), bytes);
    else if (folder) FS.mkdirTree(this.at(path));
    else {
      this.#remove(this.at(path));
      if (path in this.lessons) addRemoteFile(FS, this.at(path), ...this.lessons[path]);
    }
    this.#seen = this.#states();
  }

  /** The file stays the same file, which is how record.py follows a notebook's new name. */
  rename(oldPath, path) {
    const { FS } = this;
    const { object } = FS.analyzePath(this.at(oldPath));
    if (object && FS.isFile(object.mode) && FS.analyzePath(this.at(path)).parentExists) {
      FS.rename(this.at(oldPath), this.at(path));
    }
    this.write({ path: oldPath });
  }

  /** What Python has changed since the last call. */
  changes() {
    const [before, now] = [this.#seen, (this.#seen = this.#states())];
    const changed = [...now].filter(([path, state]) => before.get(path) !== state);
    const read = (path) => ({ path, bytes: this.FS.readFile(this.at(path)) });
    const describe = ([path, state]) => (state === "folder" ? { path, folder: true } : read(path));
    const removed = [...before.keys()].filter((path) => !now.has(path));
    return [...changed.map(describe), ...removed.map((path) => ({ path }))];
  }

  #names(folder) {
    return this.FS.readdir(folder).filter((name) => name !== "." && name !== "..");
  }

  #states(prefix = "", states = new Map()) {
    const { FS } = this;
    for (const path of this.#names(this.at(prefix)).map((name) => prefix + name)) {
      const { mode, ino, mtime } = FS.lstat(this.at(path));
      if (FS.isFile(mode)) states.set(path, `${ino} ${+mtime}`);
      if (FS.isDir(mode)) this.#states(`${path}/`, states.set(path, "folder"));
    }
    return states;
  }

  #remove(path) {
    const { FS } = this;
    const { object } = FS.analyzePath(path);
    if (!object) return;
    if (!FS.isDir(object.mode)) return FS.unlink(path);
    for (const name of this.#names(path)) this.#remove(`${path}/${name}`);
    FS.rmdir(path);
  }
}
