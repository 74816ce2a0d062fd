// Adds the workbench's own actions to stopwatch.js.
{
  const find = (selector) => document.querySelector(selector);

  // Milliseconds from an action to the first painted picture that has these words beside it.
  function time(action, selector, words) {
    const start = performance.now();
    action();
    return new Promise((resolve) => {
      new MutationObserver((_, observer) => {
        if (!find(selector).textContent.includes(words)) return;
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start)));
      }).observe(find(".slimeml-picture"), { attributeFilter: ["data-serial"] });
    });
  }

  Object.assign(stopwatch, {
    upload({ text, name, words }) {
      const [picker, chosen] = [find(".slimeml-sources input"), new DataTransfer()];
      chosen.items.add(new File([text], name));
      picker.files = chosen.files;
      return time(() => picker.dispatchEvent(new Event("change")), ".slimeml-text", words);
    },
    search: () => time(() => find(".slimeml-search button").click(), ".slimeml-search", "Chose"),
    async execute({ code }) {
      const { kernel } = jupyterapp.shell.currentWidget.sessionContext.session;
      const { content } = await kernel.requestExecute({ code }).done;
      if (content.status !== "ok") throw Error(content.evalue);
    },
  });
}
