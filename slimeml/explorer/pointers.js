// Dragging on the picture: points, and 3-D views. `add` comes from view.js.

const percent = (fraction) => `${100 * fraction}%`;
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

function cover(element, [left, bottom, right, top]) {
  element.style.inset = [1 - top, 1 - right, bottom, left].map(percent).join(" ");
}

// Calls move(event) while the pointer that went down on the element stays down.
function follow(element, down, move) {
  element.setPointerCapture(down.pointerId);
  element.onpointermove = move;
  element.onlostpointercapture = () => (element.onpointermove = null);
}

// Handles overlap where points are close together. The pointer means the nearest one.
function nearestHandle(stage, event) {
  const { left, bottom, width, height } = stage.getBoundingClientRect();
  const gap = ({ place: [x, y] }) => Math.hypot(left + x * width - event.clientX, bottom - y * height - event.clientY);
  const handles = [...stage.querySelectorAll(".slimeml-handle:not([hidden])")];
  return handles.reduce((best, handle) => (gap(handle) <= gap(best) ? handle : best));
}

// Invisible handles over the points that the picture shows. Places are fractions of the picture.
function pointLayer(stage, label, edit) {
  const area = add(stage, "div", "area");
  const handles = add(stage, "div", "handles");
  let box;
  let removing = false; // until the kernel answers, the points' numbers are in doubt
  const inside = ([x, y]) => [clamp(x, box[0], box[2]), clamp(y, box[1], box[3])];
  const placeOf = (event) => {
    const { left, bottom, width, height } = stage.getBoundingClientRect();
    return [(event.clientX - left) / width, (bottom - event.clientY) / height];
  };
  const put = (handle, place) => {
    handle.place = place;
    handle.style.left = percent(place[0]);
    handle.style.top = percent(1 - place[1]);
  };
  const newHandle = () => {
    const handle = add(handles, "div", "handle", { tabIndex: 0 });
    handle.setAttribute("role", "button");
    handle.setAttribute("aria-label", label);
    const index = () => [...handles.children].indexOf(handle);
    const move = (place) => {
      if (removing) return;
      put(handle, inside(place));
      edit("move", index(), ...handle.place);
    };
    const remove = () => {
      if (!removing) edit("remove", index());
      removing = true;
    };
    let tapped = -Infinity;
    handle.grab = (down) => {
      if (down.button) return;
      const again = down.timeStamp - tapped < 450;
      tapped = again ? -Infinity : down.timeStamp;
      if (again) return remove();
      const [from, start] = [placeOf(down), handle.place];
      follow(handle, down, (event) => {
        if (Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) > 3) tapped = -Infinity;
        if (tapped < 0) move(placeOf(event).map((now, i) => start[i] + now - from[i]));
      });
    };
    handle.onkeydown = (event) => {
      const arrows = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
      if (event.key in arrows) move(handle.place.map((now, i) => now + arrows[event.key][i] / 100));
      else if (event.key === "Delete" || event.key === "Backspace") remove();
      else if (event.key === "+") edit("add", 0, ...inside(handle.place.map((now) => now + 0.03)));
      else return;
      event.preventDefault();
      event.stopPropagation();
    };
    return handle;
  };
  handles.onpointerdown = (down) => nearestHandle(stage, down).grab(down);
  handles.onpointermove = (event) => {
    if (event.buttons) return;
    stage.querySelector(".slimeml-nearest")?.classList.remove("slimeml-nearest");
    nearestHandle(stage, event).classList.add("slimeml-nearest"); // on top, so it is the one outlined
  };
  // A double click on an empty place adds one point, and takes none away.
  area.onclick = (event) => event.detail < 2 && edit("add", 0, ...inside(placeOf(event)));
  return (layer) => {
    removing = false;
    cover(area, (box = layer.box));
    while (handles.children.length > layer.places.length) handles.lastChild.remove();
    layer.places.forEach((place, i) => {
      const handle = handles.children[i] ?? newHandle();
      put(handle, place);
      handle.hidden = inside(place).some((value, j) => Math.abs(value - place[j]) > 0.005);
    });
  };
}

// Dragging over a 3-D panel moves the two sliders of its Turn control.
function turnArea(stage, turn, tilt) {
  const area = add(stage, "div", "solid");
  area.onpointerdown = (down) => {
    const [turned, tilted] = [turn.get("value"), tilt.get("value")];
    follow(area, down, (event) => {
      const angle = Math.round(turned - (event.clientX - down.clientX) / 2);
      turn.set("value", ((((angle + 180) % 360) + 360) % 360) - 180);
      tilt.set("value", clamp(Math.round(tilted + (event.clientY - down.clientY) / 2), 0, 90));
      turn.save_changes();
      tilt.save_changes();
    });
  };
  return area;
}
