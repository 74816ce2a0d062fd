// One sentence and one button, above a lesson.
import { tr } from "./words.js";

const style = document.createElement("link");
Object.assign(style, { rel: "stylesheet", href: new URL("banner.css", import.meta.url) });
document.head.append(style);

export class Banner {
  constructor(panel, Widget) {
    this.widget = new Widget();
    this.widget.addClass("slimeml-banner");
    this.widget.node.role = "status";
    this.widget.hide();
    panel.contentHeader.addWidget(this.widget);
    panel.node.dataset.lessonStarting = tr("The lesson is starting…"); // shown by banner.css
  }

  show(sentence, label, onClick) {
    const button = document.createElement("button");
    button.className = "jp-mod-styled jp-mod-accept";
    button.textContent = label;
    button.onclick = onClick;
    this.widget.node.replaceChildren(button, sentence);
    this.widget.show();
  }

  hide() {
    this.widget.hide();
  }
}
