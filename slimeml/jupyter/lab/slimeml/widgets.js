// After a reload, shows again the widgets that the kernel still has, and runs no cell.
// A saved file holds no widgets, so the browser keeps the live outputs.
import { storageKey } from "./place.js";
import { codeCells } from "./running.js";

const VIEW = "application/vnd.jupyter.widget-view+json";
const DELAY = 300; // ms

// Browsers offer a cache only to localhost and HTTPS. Elsewhere the lesson runs again.
const cache = () => window.caches?.open("slimeml").catch(() => undefined);

/** For each display id, which outputs of the cell show it. */
const displays = (cell) => cell.outputArea._displayIdMap ?? new Map();

/** Save notebooks without what needs a live kernel, but with each widget's picture and text. */
export function leaveOutWidgets(contents) {
  function withoutView(output) {
    const { [VIEW]: view, ...data } = output.data ?? {};
    return !view ? [output] : Object.keys(data).length ? [{ ...output, data }] : [];
  }
  const save = contents.save.bind(contents);
  contents.save = (path, model) => {
    if (model?.type !== "notebook" || !model.content?.cells) return save(path, model);
    const { widgets, ...metadata } = model.content.metadata ?? {};
    const cells = model.content.cells.map((cell) =>
      cell.outputs ? { ...cell, outputs: cell.outputs.flatMap(withoutView) } : cell,
    );
    return save(path, { ...model, content: { ...model.content, metadata, cells } });
  };
}

/** Keep the outputs whenever they change while `isLive()`. Returns a function that does it now. */
export function widgetKeeper(panel, isLive) {
  let timer;
  async function keep() {
    if (panel.isDisposed || !isLive()) return;
    const cells = codeCells(panel).map((cell) => ({
      ...cell.model.toJSON(),
      displays: [...displays(cell)],
    }));
    await (await cache())?.put(storageKey(panel), new Response(JSON.stringify(cells)));
  }
  panel.model.contentChanged.connect(() => {
    clearTimeout(timer);
    timer = setTimeout(keep, DELAY);
  });
  // JupyterLab follows `update_display` only in cells that ran on this page.
  panel.sessionContext.iopubMessage.connect((_, { header, content }) => {
    if (header.msg_type !== "update_display_data") return;
    const output = { output_type: "display_data", data: content.data, metadata: content.metadata };
    for (const cell of codeCells(panel).filter((cell) => !cell.outputArea.future)) {
      for (const index of displays(cell).get(content.transient.display_id) ?? []) {
        cell.model.outputs.set(index, output);
      }
    }
  }, panel);
  return keep;
}

/** Put the kept outputs back, if they are of this code and this kernel. Say whether they were. */
export async function reconnectWidgets(panel) {
  const kept = (await (await (await cache())?.match(storageKey(panel)))?.json()) ?? [];
  const views = kept.flatMap(({ outputs }) => outputs.flatMap(({ data }) => data?.[VIEW] ?? []));
  if (!views.length) return false;
  const reply = await panel.sessionContext.session?.kernel
    ?.requestCommInfo({ target_name: "jupyter.widget" })
    .catch(() => null);
  if (panel.isDisposed || !views.every(({ model_id }) => reply?.content.comms?.[model_id])) {
    return false;
  }
  const cells = codeCells(panel);
  const same = ({ model }, number) => model.sharedModel.source === kept[number].source;
  if (cells.length !== kept.length || !cells.every(same)) return false;
  cells.forEach((cell, number) => {
    const { model } = cell;
    model.outputs.clear(); // the file's outputs are not to be trusted
    model.trusted = true;
    model.outputs.fromJSON(kept[number].outputs);
    model.executionCount = kept[number].execution_count;
    for (const [id, indices] of kept[number].displays) displays(cell).set(id, indices);
  });
  return true;
}
