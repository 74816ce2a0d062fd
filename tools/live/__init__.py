"""Builds the live course: JupyterLite, with the lessons and a Python that has slimeml."""
