// Every use of ipywidgets' private names in the page. It goes before each BrowserWidget's script.

// The ipywidgets model behind the few methods that anywidget gives a script.
const fullModel = (model) => model.widget_manager.get_model(model.get("own_id"));

// anywidget 0.11 drops all of a widget's messages, for ever, if its script has not started within
// two seconds. If that has happened, pass them straight to ipywidgets, and ask for what was missed.
async function recover(model) {
  const widget = await fullModel(model);
  try {
    await widget._handle_comm_msg({ content: { data: {} } }); // ipywidgets ignores an empty message
  } catch {
    const stock = Object.getPrototypeOf(Object.getPrototypeOf(widget));
    widget.comm?.on_msg(stock._handle_comm_msg.bind(widget));
    widget.comm?.send({ method: "request_state" }, {});
  }
}

const withRecovery = (hooks) => ({
  ...hooks,
  initialize(context) {
    recover(context.model); // not awaited: it waits for this function to end
    return hooks.initialize?.(context);
  },
});

// As model.send, but the page does not say "busy" and then "idle". For each of those, JupyterLab lays
// out its toolbars and fetches its icon again, which takes longer than it takes to show a picture.
function sendQuietly(model, content) {
  const comm = model.comm.jsServicesComm;
  if (!comm) return model.send(content); // not Jupyter's own page
  const future = comm.send({ method: "custom", content }, { slimeml_quiet: true }, [], false);
  // ipykernel then sends neither word (see widget_internals.py). JupyterLite's kernel sends both.
  future.onIOPub = ({ content }) => {
    if (content.execution_state === "busy") content.execution_state = "idle";
  };
  setTimeout(() => future.dispose(), 60_000); // until then, an Output widget can catch what is printed
}

// The labels of a control that has options, such as a SelectionSlider.
const optionLabels = (control) => control.get("_options_labels");

// During a change event: whether the new value came from the kernel, and not from the reader.
const isFromKernel = (control, name) => control._state_lock?.[name] === control.get(name);

// Stop a control from sending one attribute to the kernel. Returns the function that undoes this.
function stopSending(control, name) {
  const stock = Object.getPrototypeOf(control).sync;
  control.sync = (method, model, options) => {
    const { [name]: held, ...attrs } = options.attrs;
    if (Object.keys(attrs).length) stock.call(control, method, model, { ...options, attrs });
  };
  return () => delete control.sync;
}
