"""Sphinx's settings. ``make docs`` builds the site."""

import regluon

project = "Regluon"
version = release = regluon.__version__
extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]
html_theme = "furo"
html_title = f"Regluon {version}"
html_show_copyright = False
myst_heading_anchors = 3
autodoc_typehints = "none"  # the docstrings say what each parameter takes
autodoc_inherit_docstrings = False
add_module_names = False
napoleon_google_docstring = False
