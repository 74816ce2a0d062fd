// What the server, or the website's build, has written in the page about itself.
export const config = JSON.parse(document.getElementById("jupyter-config-data").textContent);
