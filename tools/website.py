"""Build the website as static files: the reading pages in site/html, the live course in its live/.

uv run tools/website.py                     readers get Python from Pyodide's own host
uv run tools/website.py --pyodide ARCHIVE   the site has its own Python, and asks no other host
"""

import argparse
import subprocess
import sys
from pathlib import Path

from live import site
from live.packages import BadArchive

ROOT = Path(__file__).resolve().parents[1]


def build_pages(folder):
    """Write the reading pages in `folder`/html."""
    command = ["sphinx", "-M", "html", ".", folder, "-c", "docs/site", "-W", "-q"]
    subprocess.run([sys.executable, "-m", *command], cwd=ROOT, check=True)


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--pyodide", type=Path, metavar="ARCHIVE", help="a release's .tar.bz2")
    options = parser.parse_args()
    folder = ROOT / "site"
    try:
        site.build(folder / "html" / "live", options.pyodide)
        build_pages(folder)
    except (BadArchive, subprocess.CalledProcessError) as error:
        sys.exit(f"The website was not built. {error}")
    print(f"The website is in {folder / 'html'}. To see it: python -m http.server -d site/html")


if __name__ == "__main__":
    main()
