// Makes a lesson live when it is opened, and again when its kernel restarts.
import { Banner } from "./banner.js";
import { Place } from "./place.js";
import { codeCells, failed, runCell, waitForKernel, wasStopped } from "./running.js";
import { Saving, work } from "./saving.js";
import { reconnectWidgets, widgetKeeper } from "./widgets.js";
import { tr } from "./words.js";

const FEWEST_COURSE_CELLS = 3; // in a copy of a lesson; one or two may match by chance

const showsProgress = ({ model }) => /^course_progress\(\)$/m.test(model.sharedModel.source);

export class Lesson {
  own = false; // only then may it run without a click
  turn = 0; // a new start ends the one before it

  constructor(panel, tools) {
    Object.assign(this, { panel, session: panel.sessionContext }, tools);
  }

  /** "starting", "waiting" for a click, or "live". It is "" if the notebook is not a lesson. */
  get state() {
    return this.panel.node.dataset.lesson;
  }

  set state(state) {
    this.panel.node.dataset.lesson = state;
  }

  get hasKernel() {
    return (this.session.session?.kernel?.status ?? "dead") !== "dead";
  }

  /** The notebook as the host is told of it. */
  get code() {
    const cell = ({ model }) => ({ id: model.id, source: model.sharedModel.source });
    return { path: this.panel.context.path, cells: codeCells(this.panel).map(cell) };
  }

  async open() {
    const { panel, session } = this;
    const opened = work(panel);
    const { own = false, courseCode = [] } = await this.host.inspect(this.code);
    if (panel.isDisposed || !(own || courseCode.length >= FEWEST_COURSE_CELLS)) {
      if (this.host.savesAll && !panel.isDisposed) new Saving(panel, this.documents);
      this.state = "";
      return;
    }
    this.own = own;
    this.courseCode = new Set(courseCode);
    this.state = "starting";
    this.banner = new Banner(panel, this.Widget);
    this.place = new Place(panel);
    this.saving = new Saving(panel, this.documents);
    this.saving.ignoreOutputs(work(panel) === opened);
    this.keepWidgets = widgetKeeper(panel, () => this.state === "live");
    this.followFile();
    panel.model.contentChanged.connect(() => {
      if (this.state === "live" && !codeCells(panel).some(failed)) this.banner.hide();
    }, panel);

    await this.place.restore(); // which waits until the lesson's tab is shown
    await session.ready;
    session.kernelChanged.connect(() => this.start(), panel);
    session.statusChanged.connect((_, status) => {
      if (["restarting", "autorestarting", "dead"].includes(status)) this.start();
    }, panel);
    if (!this.turn) await this.start(); // unless the learner was quicker, with Run All
  }

  /** An own copy stays one when it is saved, but perhaps not when the file is read again. */
  followFile() {
    const { panel } = this;
    panel.context.saveState.connect((_, state) => {
      if (state === "started" && this.own) this.host.adopt(this.code);
    }, panel);
    const revert = panel.context.revert.bind(panel.context);
    panel.context.revert = async () => {
      this.own = false;
      this.turn++;
      await revert();
      this.saving.ignoreOutputs(true);
      this.own = (await this.host.inspect(this.code)).own;
      this.start();
    };
  }

  /** Run every cell, as the learner has asked. `retry` includes those stopped last time. */
  async runAll({ retry = true } = {}) {
    const { panel, session } = this;
    if (!this.hasKernel) await session.changeKernel({ name: session.specsManager.specs.default });
    for (const cell of panel.content.widgets) {
      if (cell.model.type === "markdown") cell.rendered = true;
    }
    await this.start({ allowed: true, only: (cell) => retry || !wasStopped(cell), save: true });
  }

  /** The learner is back from another lesson, where they may have solved something. */
  updateProgress() {
    if (this.own && this.state === "live" && codeCells(this.panel).some(showsProgress)) {
      this.start({ only: showsProgress });
    }
  }

  /** Run `only` some cells, or by default as few as make the lesson live, if that is allowed. */
  async start({ only, allowed = this.own, save = false } = {}) {
    const { panel, session, banner } = this;
    if (panel.isDisposed) return;
    const turn = ++this.turn;
    const ended = () => turn !== this.turn || panel.isDisposed;
    this.state = "starting";
    this.place.hold();
    this.saving.ignoreOutputs(!save && !panel.model.dirty);

    // Of two pages that share a kernel, only the one in front runs the lesson.
    while (document.hidden) {
      await new Promise((go) => document.addEventListener("visibilitychange", go, { once: true }));
    }
    if (this.hasKernel && !(await this.host.hasLoaded(session))) return this.offerToReload();
    if (this.hasKernel) {
      await waitForKernel(session, ended, (stop) => {
        const sentence = tr("Python is busy, so the lesson cannot start.");
        banner.show(sentence, tr("Stop Python's work"), stop);
      });
    }
    if (ended()) return;
    banner.hide();

    const reconnected = this.hasKernel && !only && (await reconnectWidgets(panel));
    only ??= reconnected ? showsProgress : (cell) => !wasStopped(cell);
    for (const cell of this.hasKernel && allowed ? codeCells(panel).filter(only) : []) {
      if (ended()) return;
      if (cell.isDisposed) continue;
      const fromCourse = this.courseCode.has(cell.model.sharedModel.source);
      await runCell(cell, session, this.CodeCell, fromCourse);
    }
    if (ended()) return;

    this.place.release();
    this.saving.ignoreOutputs(false);
    this.state = this.hasKernel && (allowed || reconnected) ? "live" : "waiting";
    this.keepWidgets();
    if (this.state === "waiting") this.offerToRun();
    else if (codeCells(panel).some(failed)) this.pointToError();
  }

  offerToRun() {
    const sentence = this.own
      ? tr("Python has stopped, so the pictures cannot move.")
      : tr("This notebook is not running. Run it if it is yours, or if you trust its author.");
    this.banner.show(sentence, tr("Run the lesson"), async () => {
      this.own = (await this.host.adopt(this.code)).own;
      await this.runAll({ retry: false });
    });
  }

  offerToReload() {
    this.place.release();
    this.state = "waiting";
    const text = tr("Python could not be loaded. Check your connection, or try a newer browser.");
    this.banner.show(text, tr("Load the page again"), () => location.reload());
  }

  pointToError() {
    const sentence = tr("A cell has an error, but the other cells have run.");
    this.banner.show(sentence, tr("Show the cell"), () => {
      const notebook = this.panel.content;
      notebook.activeCellIndex = notebook.widgets.indexOf(codeCells(this.panel).find(failed));
      notebook.scrollToItem(notebook.activeCellIndex, "center");
    });
  }
}
