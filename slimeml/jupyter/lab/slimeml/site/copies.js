// The learner's copies of the lessons: which may run when opened (as in trust.py), and which
// hold no work, so that a new version of the site may replace them (as in folder.py).
import { SITE } from "./storage.js";

const fetchJSON = async (path) => (await fetch(SITE + path)).json();
const catalogue = fetchJSON("lessons.json"); // tools/live/site.py writes it
const codeOf = ({ cells }) => cells.map(({ source }) => source);
const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);

export class Copies {
  #shipped = {}; // by path, what is written in the site's lesson

  static async open(storage, localforage) {
    const store = (storeName) => localforage.createInstance({ name: `slimeml ${SITE}`, storeName });
    const copies = Object.assign(new Copies(), await catalogue, { storage });
    copies.ownCode = store("own code");
    copies.unedited = store("unedited");
    await copies.dropOutdated();
    storage.contents.fileChanged.connect((_, { type, newValue: model }) => {
      if (type === "save" && model.path in copies.lessons) copies.noteIfUnedited(model);
    });
    return copies;
  }

  async inspect(notebook) {
    const [code, lesson] = [codeOf(notebook), this.lessons[notebook.path]];
    const known = lesson ? [lesson.code, await this.ownCode.getItem(notebook.path)] : [];
    const shipped = new Set(Object.values(this.lessons).flatMap((lesson) => lesson.code));
    return {
      own: known.some((sources) => same(sources, code)),
      courseCode: code.filter((source) => shipped.has(source)),
    };
  }

  async adopt(notebook) {
    const own = notebook.path in this.lessons;
    if (own) await this.ownCode.setItem(notebook.path, codeOf(notebook));
    return { own };
  }

  /** All that a person can write in a notebook. Running it changes nothing here. */
  written({ metadata, cells }) {
    const settings = (values) =>
      Object.entries(values).flatMap(([name, value]) => {
        if (this.notEdits.includes(name)) return [];
        const inner = value?.constructor === Object ? settings(value) : [value];
        return inner.map((setting) => JSON.stringify([name, setting]));
      });
    const cell = ({ cell_type, source, metadata, attachments = {} }) => {
      return [cell_type, [source].flat().join(""), settings({ metadata, attachments }).sort()];
    };
    return [settings(metadata).sort(), cells.map(cell)];
  }

  async noteIfUnedited({ path, format, content, last_modified: time }) {
    if (format !== "json" || JSON.stringify(content).includes(this.answersKey)) return;
    this.#shipped[path] ??= fetchJSON(`files/${path}`).then((lesson) => this.written(lesson));
    if (!same(this.written(content), await this.#shipped[path])) return;
    await this.unedited.setItem(path, { time, version: this.lessons[path].version });
  }

  /** With the copy gone, the site's lesson shows again. */
  async dropOutdated() {
    const { models } = this.storage;
    for (const path of await this.unedited.keys()) {
      const [{ time, version }, lesson] = [await this.unedited.getItem(path), this.lessons[path]];
      if (!lesson || lesson.version === version) continue;
      if (await models.getItem(lesson.progress)) continue;
      if ((await models.getItem(path))?.last_modified === time) await this.storage.write({ path });
      await this.unedited.removeItem(path);
    }
  }
}
