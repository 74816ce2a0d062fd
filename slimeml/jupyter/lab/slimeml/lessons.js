// Finds the lessons among the open notebooks, and gives them their own Run All.
import { Lesson } from "./lesson.js";
import { leaveOutWidgets } from "./widgets.js";
import { tr } from "./words.js";

/** JupyterLab first lays out a notebook, to learn which kernel it wants. There may be no choice. */
function startKernelEarly(session) {
  const { path, name, type, sessionManager, specsManager, kernelPreference } = session;
  const kernels = Object.keys(specsManager.specs?.kernelspecs ?? {});
  const isRunning = [...sessionManager.running()].some((running) => running.path === path);
  if (kernels.length !== 1 || !kernelPreference.shouldStart || isRunning) return;
  const options = { kernelConnectionOptions: { handleComms: false } };
  const started = sessionManager
    .startNew({ path, name, type, kernel: { name: kernels[0] } }, options)
    .then((connection) => connection.dispose(), console.warn);
  const initialize = session.initialize.bind(session); // which will find that kernel by its path
  session.initialize = () => started.then(initialize);
}

/** In a menu, an arrow or a letter picks an option. JupyterLab would move to, or add, a cell. */
function leaveKeysToMenus(event) {
  const picks = event.key.startsWith("Arrow") || event.key.length === 1;
  const inMenu = event.target.matches(".jp-OutputArea :is(select, [type=radio])");
  if (picks && inMenu && !event.ctrlKey && !event.metaKey) event.stopPropagation();
}

/** JupyterLab does not decode a link's "%E5%8B%BE", so it finds only English headings. */
function followLinksToHeadings(notebook) {
  const setFragment = notebook.setFragment.bind(notebook);
  notebook.setFragment = (fragment) => setFragment(decodeURIComponent(fragment));
  notebook.node.addEventListener("click", (event) => {
    const link = event.target.closest('a[href^="#"]');
    if (!link) return;
    event.preventDefault();
    notebook.setFragment(link.hash);
  });
}

export default async function (app, library, host) {
  const { CodeCell } = await library("@jupyterlab/cells");
  const { IDocumentManager } = await library("@jupyterlab/docmanager");
  const { INotebookTracker } = await library("@jupyterlab/notebook");
  const { Widget } = await library("@lumino/widgets");
  const notebooks = await app.resolveRequiredService(INotebookTracker);
  const documents = await app.resolveRequiredService(IDocumentManager);
  leaveOutWidgets(app.serviceManager.contents);
  document.body.addEventListener("keydown", leaveKeysToMenus);
  const showCode = CSS.escape(tr("Show code"));
  document.body.style.setProperty("--slimeml-show-code", `"${showCode}"`);

  const lessons = new WeakMap(); // by document, which may have several views
  async function watch(panel) {
    followLinksToHeadings(panel.content);
    await panel.context.ready;
    if (lessons.has(panel.context)) return;
    const lesson = new Lesson(panel, { CodeCell, Widget, documents, host });
    lessons.set(panel.context, lesson);
    panel.disposed.connect(() => lessons.delete(panel.context));
    await lesson.open();
  }
  notebooks.forEach(watch);
  notebooks.widgetAdded.connect((_, panel) => {
    startKernelEarly(panel.sessionContext);
    watch(panel);
  });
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
