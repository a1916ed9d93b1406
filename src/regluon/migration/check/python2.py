"""Names that only Python 2 has."""

from __future__ import annotations

from collections.abc import Iterator

from regluon.migration.check.findings import Kind, Level, Occurrence
from regluon.migration.check.uses import Definitions, Role, Use

PYTHON_2 = Kind(
    Level.CANNOT_RUN,
    "python-2",
    "Only Python 2 has these names.",
    "Use the name in brackets, or convert the file: `pip install fissix`, then `python -m fissix -w FILE`.",
)
_BUILTINS = {
    "basestring": "str",
    "cmp": "(a > b) - (a < b)",
    "execfile": "exec",
    "long": "int",
    "print >>": "print with file=",
    "raw_input": "input",
    "reduce": "functools.reduce",
    "reload": "importlib.reload",
    "StandardError": "Exception",
    "unichr": "chr",
    "unicode": "str",
    "xrange": "range",
}
_MODULES = {
    "__builtin__": "builtins",
    "BaseHTTPServer": "http.server",
    "commands": "subprocess",
    "ConfigParser": "configparser",
    "copy_reg": "copyreg",
    "cPickle": "pickle",
    "cStringIO": "io",
    "HTMLParser": "html.parser",
    "httplib": "http.client",
    "Queue": "queue",
    "SimpleHTTPServer": "http.server",
    "SocketServer": "socketserver",
    "StringIO": "io",
    "thread": "threading",
    "Tkinter": "tkinter",
    "urllib2": "urllib.request",
    "urlparse": "urllib.parse",
}
_MEMBERS = {
    **{f"itertools.i{name}": name for name in ("filter", "map", "zip")},
    **{f"urllib.{name}": f"urllib.request.{name}" for name in ("urlopen", "urlretrieve")},
    **{f"urllib.{name}": f"urllib.parse.{name}" for name in ("quote", "unquote", "urlencode")},
    "itertools.izip_longest": "itertools.zip_longest",
    "os.getcwdu": "os.getcwd",
    "string.letters": "string.ascii_letters",
    "string.lowercase": "string.ascii_lowercase",
    "string.maketrans": "str.maketrans",
    "sys.maxint": "sys.maxsize",
    "sys.setdefaultencoding": "nothing",
}
_METHODS = {"iteritems": "items", "iterkeys": "keys", "itervalues": "values", "has_key": "in"}


def python_2_names(use: Use, definitions: Definitions) -> Iterator[Occurrence]:
    """The fault of ``use`` if it needs Python 2, and is not among the project's own ``definitions``."""
    path = min(use.paths) if len(use.paths) == 1 else ""
    package = path.partition(".")[0]
    error: type[Exception] = ImportError if use.role is Role.IMPORT else AttributeError
    if use.is_method and use.call and len(use.call.args) == (use.name == "has_key"):
        old, new = f".{use.name}()", _METHODS.get(use.name)
    elif package == "builtins" and use.role is not Role.IMPORT:
        old, new, error = use.text, _BUILTINS.get(use.text), NameError
    elif use.role is Role.IMPORT and package in _MODULES and package not in definitions.modules:
        old, new, error = package, _MODULES[package], ModuleNotFoundError
    else:
        old, new = path, _MEMBERS.get(path)
    if new and not use.guard.covers(error):
        yield Occurrence(PYTHON_2, use.place, f"{old} ({new})")
