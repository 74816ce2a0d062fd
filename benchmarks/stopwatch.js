// Moves controls and notes when pictures reach the screen, in the same way for every method.
{
  const sleep = (ms) => new Promise((resume) => setTimeout(resume, ms));
  const LIVE = ".slimeml-picture[data-serial]";
  const current = () => window.jupyterapp?.shell.currentWidget;
  let [watched, shown, pending] = [null, [], false];

  // A picture is on screen once the frame that holds it has been painted.
  function arrived(element) {
    if (pending || !watched?.contains(element)) return;
    pending = true;
    requestAnimationFrame(() => {
      pending = false;
      setTimeout(() => shown.push(performance.now()));
    });
  }
  // explore and ipympl paint a canvas, interact loads an image, and bqplot changes SVG paths.
  // explore's sharp picture repeats values that it has shown, so it does not count.
  new MutationObserver((changes) => {
    for (const { target } of changes) {
      if (target.matches("path.line, [data-sharp=false]")) arrived(target);
    }
  }).observe(document, { subtree: true, attributeFilter: ["d", "data-serial"] });
  document.addEventListener("load", (event) => arrived(event.target), true);
  const drawImage = CanvasRenderingContext2D.prototype.drawImage;
  CanvasRenderingContext2D.prototype.drawImage = function (...all) {
    drawImage.apply(this, all);
    if (!this.canvas.matches(".slimeml-picture")) arrived(this.canvas);
  };

  const press = (element, key) =>
    element.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true, cancelable: true }));

  async function until(condition, what) {
    for (const start = performance.now(); !condition(); await sleep(4)) {
      if (performance.now() - start > 120000) throw Error(`Gave up waiting for ${what}`);
    }
  }

  // One notch of any kind of control. A slider or a point turns back at the ends.
  function nudge(control, way) {
    const knob = control.querySelector("[role=slider]");
    if (control.matches(".slimeml-points")) {
      const handle = watched.querySelector(".slimeml-handle:not([hidden])");
      if (!handle) return watched.querySelector(".slimeml-area").click();
      const before = handle.style.top;
      press(handle, way.forward ? "ArrowUp" : "ArrowDown");
      if (handle.style.top === before) press(handle, (way.forward = !way.forward) ? "ArrowUp" : "ArrowDown");
    } else if (knob) {
      const place = control.querySelector(".noUi-target").noUiSlider.getPositions()[0];
      if (place > 99.99 || place < 0.01) way.forward = place < 50;
      press(knob, way.forward ? "ArrowRight" : "ArrowLeft");
    } else if (control.querySelector("select")) {
      const menu = control.querySelector("select");
      menu.selectedIndex = (menu.selectedIndex + 1) % menu.length;
      menu.dispatchEvent(new Event("change", { bubbles: true }));
    } else {
      const choices = [...control.querySelectorAll("button, input")];
      const chosen = choices.findIndex((c) => c.checked || c.matches(".mod-active"));
      (choices[(chosen + 1) % choices.length] ?? control).click();
    }
  }

  async function watch(selector) {
    const control = document.querySelector(selector);
    watched = control.closest(".jp-OutputArea");
    watched.scrollIntoView({ block: "center" });
    await sleep(400);
    shown = [];
    return control;
  }

  window.stopwatch = {
    // Waits until the page shows this notebook, and its kernel has had nothing to do for a while.
    async settle({ name }) {
      await until(() => current()?.context?.path === name && !document.querySelector("#jupyterlab-splash"), name);
      jupyterapp.shell.collapseLeft();
      let busy = performance.now();
      await until(() => {
        const working = current().sessionContext.kernelDisplayStatus !== "idle";
        if (working || current().node.dataset.lesson === "starting") busy = performance.now();
        return performance.now() - busy > 500;
      }, "the kernel");
    },
    async runAll() {
      if (!(await jupyterapp.commands.execute("notebook:run-all-cells"))) throw Error("A cell failed");
    },
    // The mark and the kind of each control, once so many explorers are live and the page is at rest.
    async controls({ explorers }) {
      await until(() => document.querySelectorAll(LIVE).length >= explorers, "the explorers");
      for (let calm = 0; calm < 10; ) {
        calm = (await new Promise((idle) => requestIdleCallback(idle))).timeRemaining() > 8 ? calm + 1 : 0;
      }
      return [...document.querySelectorAll(".timed")].map(({ classList }) => [
        [...classList].find((name) => name.startsWith("timed-")),
        ["turn", "points"].find((kind) => classList.contains(`slimeml-${kind}`)) ?? "other",
      ]);
    },
    // Milliseconds from opening a lesson, as a double click on its file does, to a live picture.
    async open({ name }) {
      const start = performance.now();
      const { node } = await jupyterapp.commands.execute("docmanager:open", { path: name });
      await until(() => node.querySelector(LIVE), `a picture in ${name}`);
      return performance.now() - start;
    },
    // Milliseconds from each move of one notch to its picture.
    async steps({ selector, count, pause }) {
      const [control, way, times] = [await watch(selector), { forward: true }, []];
      while (times.length < count) {
        shown = [];
        const start = performance.now();
        nudge(control, way);
        await until(() => shown.length, `a picture from ${selector}`);
        times.push(shown[0] - start);
        await sleep(pause + 17 * Math.random()); // out of step with the screen's refresh
      }
      return times;
    },
    // Moves 16 ms apart, as from a hand.
    async drag({ selector, count, quiet }) {
      const [control, way] = [await watch(selector), { forward: true }];
      const start = performance.now();
      for (let move = 0; move < count; move++) {
        await sleep(start + 16 * move - performance.now());
        nudge(control, way);
      }
      const end = performance.now();
      do await sleep(100);
      while (performance.now() - Math.max(end, shown.at(-1) ?? 0) < quiet);
      const late = shown.filter((time) => time > end);
      return {
        rate: (1000 * (shown.length - late.length)) / (end - start),
        late: late.length,
        lag: Math.max(end, ...late) - end,
      };
    },
  };
}
