// Keeps the reader's place: across a reload, and while outputs above it change their height.
import { config } from "./config.js";

// An address with `cell=<id>` opens the lesson at that cell, once.
let linked = new URLSearchParams(location.search).get("cell");

/** Names a notebook in the browser's storage, which other folders and sites may share. */
export function storageKey(panel) {
  const serverRoot = config.serverRoot ?? config.baseUrl;
  return `/slimeml?${new URLSearchParams({ serverRoot, path: panel.context.path })}`;
}

/** The ids of the `active` cell and of the `top` one, with its `offset`, when last on screen. */
export const keptPlace = (panel) => JSON.parse(localStorage.getItem(storageKey(panel))) ?? {};

export class Place {
  #anchor; // a cell on the screen, and how far its top is below the top of the view
  #scrollTop = 0; // when the anchor was measured
  #holding = false;
  #released = false;

  constructor(panel) {
    this.panel = panel;
    this.notebook = panel.content;
    this.view = panel.content.outerNode;
  }

  /** When the notebook is first shown, go back to where the reader was. Then follow them. */
  async restore() {
    const { panel, notebook, view } = this;
    await new Promise((shown) => {
      new ResizeObserver(() => view.clientHeight && shown()).observe(view);
    });
    await panel.revealed;
    const index = (id) => notebook.widgets.findIndex(({ model }) => model.id === id);
    let { active, top, offset } = keptPlace(panel);
    if (index(linked) >= 0) [active, top, offset, linked] = [linked, linked, 0, null];
    const cell = notebook.widgets[index(top)];
    if (cell && !view.scrollTop && !location.hash) {
      notebook.activeCellIndex = Math.max(0, index(active));
      this.#anchor = { cell, offset }; // reached as soon as JupyterLab has drawn that cell
      this.#setHolding(true);
    }

    new ResizeObserver(() => this.#correct()).observe(notebook.viewportNode);
    view.addEventListener("scroll", () => this.#scrolled() && this.#follow());
    notebook.activeCellChanged.connect(() => this.#follow());
    // Widgets are drawn after the run has ended, so hold on until the reader does something.
    const listening = new AbortController();
    panel.disposed.connect(() => listening.abort());
    for (const action of ["pointerdown", "keydown"]) {
      const letGo = () => this.#released && this.#setHolding(false);
      window.addEventListener(action, letGo, { capture: true, signal: listening.signal });
    }
  }

  /** From now on, what the reader sees stays still. No cell shrinks while it waits for output. */
  hold() {
    if (!this.#holding) this.#follow();
    this.#setHolding(true);
    this.#released = false;
    const heights = this.notebook.widgets.map(({ node }) => [node, node.offsetHeight]);
    for (const [node, height] of heights) {
      if (node.matches(".jp-CodeCell")) node.style.minHeight = `${height}px`;
    }
  }

  /** The run has ended. */
  release() {
    for (const { node } of this.notebook.widgets) node.style.minHeight = "";
    this.#released = true;
  }

  #setHolding(holding) {
    this.#holding = holding;
    this.view.style.overflowAnchor = holding ? "none" : ""; // the browser would correct it too
  }

  #offset(cell) {
    return cell.node.getBoundingClientRect().top - this.view.getBoundingClientRect().top;
  }

  /** How far the reader has scrolled. When the page gets shorter, the browser scrolls, not they. */
  #scrolled() {
    const { scrollTop, scrollHeight, clientHeight } = this.view;
    const distance = scrollTop - this.#scrollTop;
    return distance < 0 && scrollTop >= scrollHeight - clientHeight - 1 ? 0 : distance;
  }

  /** Undo any movement of the anchor that was not scrolling. */
  #correct() {
    const { view } = this;
    if (!this.#holding || !this.#anchor?.cell.node.offsetParent) return;
    this.#anchor.offset -= this.#scrolled();
    const drift = this.#offset(this.#anchor.cell) - this.#anchor.offset;
    if (Math.abs(drift) >= 1) view.scrollTop += drift;
    this.#scrollTop = view.scrollTop;
  }

  /** Take the first cell that starts on the screen as the anchor, and remember it. */
  #follow() {
    if (this.panel.isDisposed || !this.view.clientHeight) return;
    this.#correct();
    const shown = this.notebook.widgets.filter(({ node }) => node.offsetParent);
    const started = shown.filter((cell) => this.#offset(cell) < this.view.clientHeight);
    const cell = started.find((cell) => this.#offset(cell) >= 0) ?? started.at(-1);
    if (!cell) return;
    const offset = this.#offset(cell);
    this.#anchor = { cell, offset };
    this.#scrollTop = this.view.scrollTop;
    const place = { active: this.notebook.activeCell?.model.id, top: cell.model.id, offset };
    localStorage.setItem(storageKey(this.panel), JSON.stringify(place));
  }
}
