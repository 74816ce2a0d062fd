# Publishes the website of this repository, or of a fork, with GitHub Pages.
# Once: under Settings > Pages, choose the source "GitHub Actions". In a fork, also enable Actions.
name: Website

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages
  cancel-in-progress: false

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: python -m pip install uv
      - name: Download Pyodide, since the course starts sooner with a copy of its own
        run: |
          version=$(uv run python -c "from jupyterlite_pyodide_kernel.constants import PYODIDE_VERSION as v; print(v)")
          curl -fL -o "$RUNNER_TEMP/pyodide.tar.bz2" "https://github.com/pyodide/pyodide/releases/download/$version/pyodide-$version.tar.bz2"
      - run: uv run tools/website.py --pyodide "$RUNNER_TEMP/pyodide.tar.bz2"
      - uses: actions/upload-pages-artifact@v4
        with:
          path: site/html

  publish:
    needs: build
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v4
