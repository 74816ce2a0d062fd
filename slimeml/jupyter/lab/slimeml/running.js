// Talking to the kernel, so that whatever one cell does, the next cell can run too.
import { tr } from "./words.js";

// In ms. The course's code, and imports, take long only on a slow or busy computer.
const PATIENCE = { learner: 15_000, course: 120_000 };
const IMPORT_OR_BLANK = /^((import|from) .*|#.*|\s*)$/;
const ANSWER_TIME = 10_000; // for a kernel that has nothing else to do
const STOPPED = "CellStopped";

export const codeCells = (panel) => panel.content.widgets.filter((c) => c.model.type === "code");

const outputs = ({ model }) =>
  Array.from({ length: model.outputs.length }, (_, index) => model.outputs.get(index));

export const failed = (cell) => outputs(cell).some(({ type }) => type === "error");

/** Whether this very code had to be stopped when it last ran. The saved file remembers that. */
export const wasStopped = (cell) =>
  outputs(cell).some((output) => {
    const { ename, evalue } = output.toJSON();
    return ename === STOPPED && evalue === cell.model.sharedModel.source;
  });

/** True as soon as the promise is fulfilled, or false after so many ms. */
const within = (ms, promise) =>
  new Promise((resolve) => {
    promise.then(() => resolve(true)).catch(() => {});
    setTimeout(resolve, ms, false);
  });

/** Interrupt the kernel. If the work still has not `finished`, restart it. */
async function stopKernel(session, finished) {
  await session.session.kernel.interrupt();
  if (!(await within(ANSWER_TIME, finished))) await session.restartKernel();
}

/** Wait until the kernel answers. Its work may be wanted, so `onBusy(stop)` leaves that open. */
export async function waitForKernel(session, ended, onBusy) {
  const ask = async () => session.session.kernel.requestCommInfo({});
  const answered = (async () => {
    // A restart drops the requests that are under way, so ask until one is answered.
    while (!ended() && !(await within(2000, ask())));
  })();
  if (!(await within(ANSWER_TIME, answered)) && !ended()) {
    onBusy(() => stopKernel(session, answered));
  }
  await answered;
}

/** Run a cell. One that takes too long or crashes the kernel is left with a note that says so. */
export async function runCell(cell, session, CodeCell, fromCourse) {
  const source = cell.model.sharedModel.source;
  const onlyImports = source.split("\n").every((line) => IMPORT_OR_BLANK.test(line));
  const patience = fromCourse || onlyImports ? PATIENCE.course : PATIENCE.learner;
  let note, timer;
  const finished = CodeCell.execute(cell, session).catch(() => null);
  const request = cell.outputArea.future?.msg.header.msg_id;

  // The clock starts when the kernel takes the cell up, not while it waits behind another.
  function onMessage(_, { header, parent_header }) {
    if (header.msg_type !== "execute_input" || parent_header.msg_id !== request) return;
    timer = setTimeout(() => {
      note = [
        tr("This cell was stopped after {seconds} seconds, so that the other cells could run.", {
          seconds: patience / 1000,
        }),
        tr("It may have a loop that never ends."),
        tr("If it only needs more time, click it and press Shift+Enter."),
      ];
      stopKernel(session, finished);
    }, patience);
  }
  function onStatus(_, status) {
    // A quick crash can lose the message that the cell has begun. The course's cells do not crash.
    if (status !== "autorestarting" || (fromCourse && !timer)) return;
    note = [
      tr("Python crashed in this cell, so the other cells were run without it."),
      tr("To try it again, click it and press Shift+Enter."),
    ];
  }
  session.iopubMessage.connect(onMessage);
  session.statusChanged.connect(onStatus);
  const reply = await finished;
  clearTimeout(timer);
  session.iopubMessage.disconnect(onMessage);
  session.statusChanged.disconnect(onStatus);

  if (cell.isDisposed) return;
  if (note && reply?.content.status !== "ok") {
    const error = { output_type: "error", ename: STOPPED, evalue: source, traceback: note };
    cell.model.outputs.fromJSON([error]);
  }
  // After an error, the kernel turns down the cells that were already waiting.
  if (reply?.content.status === "aborted") await runCell(cell, session, CodeCell, fromCourse);
}
