// Finds the lessons among the open notebooks, and gives them their own Run All.
import { Lesson } from "./lesson.js";
import { leaveOutWidgets } from "./widgets.js";
import { tr } from "./words.js";

export default async function (app, library, host) {
  const { CodeCell } = await library("@jupyterlab/cells");
  const { IDocumentManager } = await library("@jupyterlab/docmanager");
  const { INotebookTracker } = await library("@jupyterlab/notebook");
  const { Widget } = await library("@lumino/widgets");
  const notebooks = await app.resolveRequiredService(INotebookTracker);
  const documents = await app.resolveRequiredService(IDocumentManager);
  leaveOutWidgets(app.serviceManager.contents);
  document.body.style.setProperty("--slimeml-show-code", `"${CSS.escape(tr("Show code"))}"`);

  const lessons = new WeakMap(); // by document, which may have several views
  async function watch(panel) {
    await panel.context.ready;
    if (lessons.has(panel.context)) return;
    const lesson = new Lesson(panel, { CodeCell, Widget, documents, host });
    lessons.set(panel.context, lesson);
    panel.disposed.connect(() => lessons.delete(panel.context));
    await lesson.open();
  }
  notebooks.forEach(watch);
  notebooks.widgetAdded.connect((_, panel) => watch(panel));
  app.shell.currentChanged.connect((_, { newValue }) => {
    lessons.get(newValue?.context)?.updateProgress();
  });

  // JupyterLab's own Run All jumps to the last cell, and gives up at the first error.
  const execute = app.commands.execute.bind(app.commands);
  app.commands.execute = async (command, options) => {
    const lesson = lessons.get(notebooks.currentWidget?.context);
    const restart = command === "notebook:restart-run-all";
    if (!lesson?.state || !(restart || command === "notebook:run-all-cells")) {
      return execute(command, options);
    }
    if (!restart || (await execute("notebook:restart-kernel", options))) await lesson.runAll();
  };
}
