// The menus have the language of the lesson that the address names. This runs before JupyterLab.
import { config } from "../config.js";

/** Each has a `code`, its own `name`, JupyterLab's `locale`, and the `place` of its lessons. */
export const { editions } = config.slimemlSite;

export const editionOf = (path) => editions.findLast(({ place }) => path.startsWith(place));
export const edition = editionOf(new URLSearchParams(location.search).get("path") ?? "");

config.settingsOverrides["@jupyterlab/translation-extension:plugin"] = { locale: edition.locale };
document.getElementById("jupyter-config-data").textContent = JSON.stringify(config);
document.documentElement.lang = edition.code;
