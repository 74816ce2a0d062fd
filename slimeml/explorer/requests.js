// Ask the kernel for frames until the picture agrees with the controls (see view.py).

const REST_MS = 250; // stillness before the sharp picture is asked for
const LATE_MS = 700; // how long the picture may be behind the controls before the reader is told
const RETRY_MS = [1500, 3000, 6000, 10000]; // silence before a request is sent again, each time

const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);

// `model` is the full ipywidgets model, and `inputs` holds [control, attribute] pairs.
// Calls show(frame), and markLate(true or false).
function frameRequests(model, inputs, show, markLate) {
  const sender = Math.random().toString(36).slice(2);
  const values = () => inputs.map(([control, name]) => control.get(name));
  let latest = model.get("frame");
  let request = null; // the one that has not been answered yet
  const nothing = () => ({ moves: {}, edits: [], reset: false, onSharp: null });
  let unsent = nothing(); // what the reader has done since the last request
  let [count, timer, lateTimer] = [0, null, null];

  const hasActions = (some) => Boolean(some && (some.edits.length || some.reset));
  const isBehind = () =>
    hasActions(unsent) || hasActions(request) || latest.revision < model.get("revision") || !same(latest.values, values());

  function ask(sharp) {
    request = { ...unsent, id: `${sender}-${count++}`, values: values(), sharp };
    unsent = nothing();
    send(0);
  }

  function send(tries) {
    if (!model.comm_live) return;
    const { onSharp, values, ...message } = request;
    timer = setTimeout(send, RETRY_MS[tries] ?? RETRY_MS.at(-1), tries + 1);
    sendQuietly(model, message);
  }

  function clearLate() {
    clearTimeout(lateTimer);
    lateTimer = null;
    markLate(false);
  }

  function catchUp() {
    const behind = isBehind();
    if (behind) lateTimer ??= setTimeout(markLate, LATE_MS, true);
    else clearLate();
    if (request) return;
    clearTimeout(timer);
    if (behind || unsent.onSharp) ask(Boolean(unsent.onSharp));
    else if (!latest.sharp) timer = setTimeout(ask, REST_MS, true);
  }
  const soon = () => queueMicrotask(catchUp); // after all that one event changes

  function receive() {
    const frame = model.get("frame");
    if (request && frame.request !== request.id) return; // an older answer, or another window's
    // A control that has not moved meanwhile takes the value that the picture shows.
    const { values: before, onSharp } = request ?? latest;
    inputs.forEach(([control, name], i) => {
      if (same(control.get(name), before[i])) control.set_state({ [name]: frame.values[i] });
    });
    [latest, request] = [frame, null];
    clearLate();
    show(frame);
    onSharp?.(frame);
    catchUp(); // the kernel draws the next picture while this one is decoded
  }

  // The requests carry the reader's moves, so the controls need not send them as well.
  const undo = inputs.map(([control, name]) => stopSending(control, name));
  const listener = {};
  inputs.forEach(([control, name], i) => {
    const noteChange = () => {
      if (isFromKernel(control, name)) delete unsent.moves[i];
      else unsent.moves[i] = control.get(name);
      soon();
    };
    control.on(`change:${name}`, noteChange, listener);
  });
  model.on("change:revision", soon, listener);
  model.on("change:frame", receive, listener);
  soon();

  return {
    hasEdits: () => unsent.edits.length > 0,
    edit(layer, action, index, ...place) {
      const last = unsent.edits.at(-1);
      if (action === "move" && same(last?.slice(0, 3), [layer, action, index])) unsent.edits.pop();
      unsent.edits.push([layer, action, index, ...place]);
      catchUp();
    },
    reset() {
      Object.assign(unsent, { edits: [], reset: true });
      catchUp();
    },
    // The frame of the controls' values now, at full density.
    sharpFrame: () =>
      new Promise((resolve) => {
        if (latest.sharp && !isBehind()) return resolve(latest);
        unsent.onSharp = resolve;
        catchUp();
      }),
    close() {
      [timer, lateTimer].forEach(clearTimeout);
      [model, ...inputs.map(([control]) => control)].forEach((each) => each.off(null, null, listener));
      undo.forEach((sendAgain) => sendAgain());
    },
  };
}

