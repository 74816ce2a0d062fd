// Presents the open notebook as slides, by showing a few of its blocks at a time (see custom.css).
// A block is a code cell, or one paragraph, heading, list or table of a text cell.
import { tr } from "./words.js";

const COMMAND = "slimeml:slides";
const [WIDTH, HEIGHT] = [1280, 720]; // slides are laid out at this size, then scaled to the window
const ROOM = 600; // the height left for blocks, under the heading
const MOST_SHRINKING = 0.6; // a slide that would have to be smaller than this scrolls
const CLICKER = { PageDown: 1, PageUp: -1 };
const ARROWS = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };

// The blocks of a notebook, in order. `place` still finds a block after its cell is edited.
function blocksOf(notebook) {
  return notebook.widgets.flatMap((cell, index) => {
    const type = cell.model.getMetadata("slideshow")?.slide_type;
    if (type === "skip" || type === "notes") return [];
    const isText = cell.model.type === "markdown" && cell.rendered;
    const nodes = isText ? cell.node.querySelectorAll(".jp-RenderedMarkdown > *") : [cell.node];
    return [...nodes].map((node, i) => {
      const isHeading = node.matches("h1, h2, h3");
      const isDisplay = node.matches("ul, ol, table, pre") || startsWithFormula(node);
      return {
        cell,
        node,
        isHeading,
        place: index + i / nodes.length,
        startsSlide: isHeading || (i === 0 && (type === "slide" || type === "subslide")),
        // Code, a formula, a list or a table stays with the words that lead to it.
        followsOn: !isText || (i > 0 && isDisplay),
      };
    });
  });
}

function startsWithFormula(node) {
  return node.firstChild?.matches?.("mjx-container[display]") ?? false;
}

// Cut blocks that are too tall for one slide near their middle, until each part fits.
// A cut between two cells is better than one inside a cell.
function split(blocks) {
  const [top, bottom] = [blocks[0].top, blocks.at(-1).bottom];
  const offCentre = (block) => Math.abs(block.top - (top + bottom) / 2);
  const allowed = blocks.slice(1).filter((block) => !block.followsOn);
  const cellStarts = allowed.filter((block) => Number.isInteger(block.place));
  const cuts = cellStarts.length ? cellStarts : allowed;
  if (bottom - top <= ROOM || !cuts.length) return [blocks];
  const at = blocks.indexOf(cuts.sort((a, b) => offCentre(a) - offCentre(b))[0]);
  return [...split(blocks.slice(0, at)), ...split(blocks.slice(at))];
}

// The slides, each with the latest heading before it.
function slidesOf(blocks) {
  const groups = [];
  let heading;
  for (const block of blocks) {
    if (block.isHeading) heading = block;
    if (block.startsSlide || !groups.length) groups.push({ heading, body: [] });
    if (!block.isHeading) groups.at(-1).body.push(block);
  }
  return groups
    .filter(({ body }) => body.length)
    .flatMap(({ heading, body }) => split(body).map((part) => ({ heading, body: part })));
}

class Show {
  constructor(notebook) {
    this.notebook = notebook;
    this.sheet = notebook.viewportNode;
    this.listening = new AbortController();
    this.resizing = new ResizeObserver(() => this.scale());
    this.counter = document.createElement("span");
    this.remote = Object.assign(document.createElement("nav"), { className: "slimeml-remote" });
    this.remote.append(
      button("‹", tr("Previous slide"), () => this.turn(-1)),
      this.counter,
      button("›", tr("Next slide"), () => this.turn(1)),
      button("✕", tr("Stop the slides"), () => this.stop()),
    );
  }

  start() {
    const { signal } = this.listening;
    // The clicker's keys are taken before a control sees them; the others, after it has.
    window.addEventListener("keydown", (event) => this.onClicker(event), { signal, capture: true });
    document.body.addEventListener("keydown", (event) => this.onKey(event), { signal });
    document.body.append(this.remote);
    this.notebook.addClass("slimeml-slides");
    for (const node of [this.sheet, this.notebook.node]) this.resizing.observe(node);
    const here = this.notebook.activeCellIndex;
    this.go((slides) => slides.find(({ body }) => body.at(-1).place >= here) ?? slides.at(-1));
  }

  stop() {
    this.listening.abort();
    this.resizing.disconnect();
    this.remote.remove();
    this.notebook.removeClass("slimeml-slides");
    this.sheet.style.scale = "";
    this.notebook.activeCellIndex = Math.floor(this.slide?.body[0].place ?? 0);
    this.notebook.activeCell?.node.scrollIntoView();
    this.notebook.activate();
  }

  onClicker(event) {
    if (event.key in CLICKER) take(event, () => this.turn(CLICKER[event.key]));
  }

  onKey(event) {
    if (event.defaultPrevented || event.target.matches(":read-write")) return;
    // JupyterLab's one-letter shortcuts would add or delete cells that are not on screen.
    if (event.key.length === 1 && !event.ctrlKey && !event.metaKey) event.stopPropagation();
    else if (event.key === "Escape") take(event, () => this.stop());
    else if (event.key in ARROWS && !event.target.matches("select, [type=radio], [type=range]")) {
      take(event, () => this.turn(ARROWS[event.key]));
    }
  }

  turn(step) {
    const [first, last] = [this.slide.body[0].place, this.slide.body.at(-1).place];
    this.go((slides) =>
      step > 0
        ? (slides.find(({ body }) => body.at(-1).place > last) ?? slides.at(-1))
        : (slides.findLast(({ body }) => body[0].place < first) ?? slides[0]),
    );
  }

  // Cells grow as they run, so the slides are measured and cut afresh at every turn.
  go(choose) {
    document.activeElement.blur();
    const blocks = blocksOf(this.notebook);
    this.display(blocks, blocks);
    this.sheet.style.scale = "";
    for (const block of blocks) {
      ({ top: block.top, bottom: block.bottom } = block.node.getBoundingClientRect());
    }
    const slides = slidesOf(blocks);
    this.slide = choose(slides);
    if (!this.slide) return this.stop(); // the notebook has nothing to show
    const { heading, body } = this.slide;
    this.display(blocks, heading ? [heading, ...body] : body);
    this.counter.textContent = `${slides.indexOf(this.slide) + 1} / ${slides.length}`;
    this.scale();
    this.notebook.outerNode.scrollTop = 0;
  }

  display(blocks, shown) {
    for (const block of blocks) {
      block.node.classList.toggle("slimeml-off-slide", !shown.includes(block));
    }
    for (const cell of this.notebook.widgets) {
      cell.toggleClass("slimeml-on-slide", shown.some((block) => block.cell === cell));
    }
  }

  scale() {
    const height = Math.min(this.sheet.offsetHeight, HEIGHT / MOST_SHRINKING);
    this.sheet.style.scale = Math.min(innerWidth / WIDTH, innerHeight / height);
  }
}

function button(textContent, title, onclick) {
  const properties = { textContent, title, ariaLabel: title, onclick };
  return Object.assign(document.createElement("button"), properties);
}

// Act on a plain key in place of the page, unless a dialog is waiting for it.
function take(event, act) {
  if (event.altKey || event.ctrlKey || event.metaKey || event.target.closest(".jp-Dialog")) return;
  event.preventDefault();
  event.stopPropagation();
  act();
}

export default function addSlides(app) {
  app.commands.addCommand(COMMAND, {
    label: tr("Slides"),
    caption: tr("Present this notebook as slides, from the selected cell"),
    async execute() {
      const notebook = app.shell.currentWidget.content;
      await app.commands.execute("notebook:expand-all-headings");
      await Promise.all(notebook.widgets.map((cell) => cell.ready));
      if (!notebook.hasClass("slimeml-slides")) new Show(notebook).start();
    },
  });
  app.commands.notifyCommandChanged(COMMAND); // the toolbar may be waiting for it
}
