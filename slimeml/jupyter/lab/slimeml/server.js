// The host of the lessons under the `slimeml` command. site/site.js has the same members.

export default async function (app, library) {
  const { ServerConnection } = await library("@jupyterlab/services");
  const settings = app.serviceManager.serverSettings;

  /** trust.py answers. With no answer, nothing is the learner's own. */
  function ask(method, notebook) {
    const request = { method, body: JSON.stringify(notebook) };
    return ServerConnection.makeRequest(`${settings.baseUrl}slimeml/lesson`, request, settings)
      .then((response) => response.json())
      .catch(() => ({}));
  }

  return {
    /** Whether `{path, cells}` is the learner's `own` lesson, and the `courseCode` in it. */
    inspect: (notebook) => ask("POST", notebook),
    /** Make it their `own`, if it has the name and place of a lesson. */
    adopt: (notebook) => ask("PUT", notebook),
    /** Whether the session's Python could be loaded, once that is known. */
    hasLoaded: async () => true,
    /** Whether other notebooks, such as homework, are saved as soon as lessons are. */
    savesAll: false,
  };
}
