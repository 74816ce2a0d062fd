// The browser's half of an explorer: the picture, its readout and its buttons.

function add(parent, tag, name, properties = {}) {
  const element = Object.assign(document.createElement(tag), properties);
  element.className = `slimeml-${name}`;
  return parent.appendChild(element);
}

// The controls must not jump under the hand, so the room above them only grows.
function neverShrink(element) {
  let widthBefore;
  const observer = new ResizeObserver(([{ contentRect }]) => {
    element.style.minHeight = contentRect.width === widthBefore ? `${contentRect.height}px` : "";
    widthBefore = contentRect.width;
  });
  observer.observe(element);
  return observer;
}

async function render({ model, el }) {
  const setup = model.get("setup");
  const { words } = setup;
  const find = (id) => model.widget_manager.get_model(id);
  const widget = await fullModel(model);
  const inputs = await Promise.all(setup.inputs.map(async ([id, name]) => [await find(id), name]));
  const turnSliders = await Promise.all((setup.turn ?? []).map(find));
  const followers = await Promise.all(setup.followers.map(find));
  followers.forEach((slider) => stopSending(slider, "value")); // its control has the value

  el.classList.add("slimeml-view");
  const stage = add(el, "div", "stage");
  const picture = add(stage, "canvas", "picture", { role: "img", ariaLabel: setup.alt });
  const busy = add(stage, "div", "busy", { role: "status", hidden: true });
  const footer = add(el, "div", "footer");
  const readout = add(footer, "div", "readout", { ariaLive: "polite" });
  const [formula, text] = [add(readout, "div", "formula"), add(readout, "div", "text")];
  const buttons = add(footer, "div", "buttons");
  const problem = add(el, "div", "problem", { role: "alert", hidden: true });

  const first = model.get("frame");
  const requests = frameRequests(widget, inputs, show, markLate);
  const layers = first.points.map((_, number) => pointLayer(stage, words.point, (...edit) => requests.edit(number, ...edit)));
  const turnAreas = setup.turn ? first.solids.map(() => turnArea(stage, ...turnSliders)) : [];
  let painted = first;

  if (setup.has_controls) add(buttons, "button", "reset", { textContent: words.reset, onclick: requests.reset });
  const save = add(buttons, "button", "save", { textContent: words.save });
  save.onclick = async () => {
    if (save.ariaBusy) return;
    save.ariaBusy = true;
    const frame = await requests.sharpFrame();
    save.ariaBusy = null;
    if (!frame.failed) await download(frame, setup.name);
  };

  function markLate(late) {
    const notice = widget.comm_live ? (late ? words.waiting : "") : words.stopped;
    if (busy.textContent !== notice) Object.assign(busy, { textContent: notice, hidden: !notice });
    el.classList.toggle("slimeml-late", late);
  }
  model.on("comm_live_update", () => markLate(false));

  async function show(frame) {
    if (!requests.hasEdits()) layers.forEach((update, i) => update(frame.points[i]));
    turnAreas.forEach((area, i) => cover(area, frame.solids[i]));
    stage.style.maxWidth = `${frame.size[0]}px`;
    stage.style.setProperty("--ratio", frame.size[0] / frame.size[1]);
    const bitmap = await decode(frame);
    if (frame.serial >= painted.serial) paint(frame, bitmap);
    bitmap.close();
  }

  function paint(frame, bitmap) {
    painted = frame;
    const [width, height] = frame.size.map((side) => side * frame.scale);
    if (picture.width !== width || picture.height !== height) Object.assign(picture, { width, height });
    // Kept off the graphics card, where WebKit leaves a canvas blank after it has been hidden.
    picture.getContext("2d", { alpha: false, willReadFrequently: true }).drawImage(bitmap, 0, 0);
    Object.assign(picture.dataset, { serial: frame.serial, sharp: frame.sharp });
    picture.classList.toggle("slimeml-failed", frame.failed);
    text.textContent = frame.text;
    formula.replaceChildren(frame.formula ? mathml(frame.formula) : "");
    problem.textContent = frame.problem;
    problem.hidden = !frame.problem;
    save.disabled = frame.failed;
  }
  picture.oncontextrestored = () => show(painted); // a computer that sleeps can lose a canvas

  const observer = neverShrink(el);
  await show(first);
  improveSliders(el.closest(".slimeml-explorer") ?? el, [...inputs.map(([control]) => control), ...followers]);
  return () => {
    observer.disconnect();
    requests.close();
  };
}

export default { render };
