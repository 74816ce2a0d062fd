"""The reading pages: the README, the stored lessons, docs/*.md and the docstrings. From the top:

uv run sphinx-build -M html . site -c docs/site -W

That builds English in site/html, and each other language in a folder of it, such as site/html/zh.
"""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[2] / "tools"))
sys.path.insert(0, str(Path(__file__).parent))
import editions
from slimeml.languages import tr

project = html_title = "slimeml"
language = editions.locale(editions.CODE)
root_doc = "README"
include_patterns = editions.pages(editions.CODE)
exclude_patterns = [".*", "**/.*", "build", "site"]
extensions = ["myst_nb", "editions", "sources", "theme", "search"]
if editions.IS_ENGLISH:
    extensions += ["sphinx.ext.autodoc", "sphinx.ext.viewcode", "api", "sphinx-mathjax-offline"]
else:
    mathjax_path = "../../_static/mathjax/tex-chtml.js"  # the English edition's copy

html_theme = "furo"
templates_path = ["templates"]
html_static_path = ["static"]
html_css_files = ["style.css", "lesson.css", ("print.css", {"media": "print"})]
html_js_files = [("predictions.js", {"defer": "defer"})]
html_show_copyright = html_copy_source = html_use_index = False
smartquotes = editions.IS_ENGLISH  # a translation has its own punctuation

nb_execution_mode = "off"
nb_render_markdown_format = "myst"
nb_code_prompt_hide = tr("Hide code")
myst_enable_extensions = ["attrs_inline", "dollarmath", "html_image"]
myst_dmath_double_inline = True
myst_heading_anchors = 4

autodoc_typehints = "none"
autodoc_member_order = "bysource"
autodoc_preserve_defaults = True
autodoc_inherit_docstrings = False
add_module_names = False
