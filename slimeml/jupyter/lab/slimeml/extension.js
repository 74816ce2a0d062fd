// A prebuilt JupyterLab extension, written by hand so that it needs no build step.
// JupyterLab looks for a module-federation container here: an object with `init` and `get`.
(() => {
  const here = document.currentScript.src;
  const load = (name) => import(new URL(`${name}.js`, here));
  const { slimemlSite } = JSON.parse(document.getElementById("jupyter-config-data").textContent);
  // The host keeps the files and runs Python: the `slimeml` command, or the browser itself.
  const host = slimemlSite ? "site/site" : "server";
  const modules = Promise.all([host, "lessons", "slides"].map(load));
  let sharedPackages;

  /** One of JupyterLab's own packages, as in `await library("@jupyterlab/notebook")`. */
  async function library(name) {
    const [provider] = Object.values(sharedPackages[name]);
    return (await provider.get())();
  }

  async function activate(app) {
    const [makeHost, addLessons, addSlides] = (await modules).map((module) => module.default);
    const { ITranslator } = await library("@jupyterlab/translation");
    await app.resolveRequiredService(ITranslator); // which names the page's language, for words.js
    addSlides(app);
    await addLessons(app, library, await makeHost(app, library));
  }

  (window._JUPYTERLAB ??= {}).slimeml = {
    async init(packages) {
      sharedPackages = packages;
      if (slimemlSite) await load("site/language");
    },
    get: async () => () => ({ id: "slimeml:course", autoStart: true, activate }),
  };
})();
