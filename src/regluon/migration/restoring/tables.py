"""What ``regluon run`` restores, as plain data. Names are written in full, from their module on."""

from __future__ import annotations


def _each(prefix: str, names: dict[str, str]) -> dict[str, str]:
    return {f"{prefix}.{old}": new for olds, new in names.items() for old in olds.split()}


_ABCS = """Awaitable Coroutine AsyncIterable AsyncIterator AsyncGenerator Hashable Iterable Iterator Generator
Reversible Sized Container Callable Collection Set MutableSet Mapping MutableMapping MappingView KeysView
ItemsView ValuesView Sequence MutableSequence"""
_NUMPY_WARNINGS = "AxisError ComplexWarning ModuleDeprecationWarning RankWarning TooHardError VisibleDeprecationWarning"
_NUMPY_MODULES = """arraypad arraysetops arrayterator function_base histograms index_tricks nanfunctions shape_base
twodim_base type_check ufunclike utils"""

# A removed name, and the name that the same thing has today.
RENAMED: dict[str, str] = {
    **{f"numpy.{name}": f"builtins.{name}" for name in ("bool", "int", "float", "complex", "object", "str")},
    **{f"numpy.{name}": f"numpy.exceptions.{name}" for name in _NUMPY_WARNINGS.split()},
    **{f"numpy.{name}": name for name in ("math", "os", "sys", "warnings")},
    **_each(
        "numpy",
        {
            "long": "builtins.int",
            "unicode": "builtins.str",
            "Inf Infinity infty PINF": "numpy.inf",
            "NaN NAN": "numpy.nan",
            "float_": "numpy.float64",
            "longfloat": "numpy.longdouble",
            "complex_ cfloat": "numpy.complex128",
            "singlecomplex": "numpy.complex64",
            "clongfloat longcomplex": "numpy.clongdouble",
            "unicode_ str0": "numpy.str_",
            "string_ bytes0": "numpy.bytes_",
            "bool8": "numpy.bool_",
            "int0": "numpy.intp",
            "uint0": "numpy.uintp",
            "object0": "numpy.object_",
            "void0": "numpy.void",
            "typeDict": "numpy.sctypeDict",
            "product": "numpy.prod",
            "cumproduct": "numpy.cumprod",
            "alltrue": "numpy.all",
            "sometrue": "numpy.any",
            "round_": "numpy.round",
            "row_stack": "numpy.vstack",
            "trapz": "numpy.trapezoid",
            "mat": "numpy.asmatrix",
            "issubsctype": "numpy.issubdtype",
        },
    ),
    **{f"numpy.lib.{name}": f"numpy.lib._{name}_impl" for name in _NUMPY_MODULES.split()},
    **{f"collections.{name}": f"collections.abc.{name}" for name in _ABCS.split()},
    "base64.encodestring": "base64.encodebytes",
    "base64.decodestring": "base64.decodebytes",
    "configparser.SafeConfigParser": "configparser.ConfigParser",
    "configparser.RawConfigParser.readfp": "configparser.RawConfigParser.read_file",
    "locale.format": "locale.format_string",
    "threading.Thread.isAlive": "threading.Thread.is_alive",
    "array.array.tostring": "array.array.tobytes",
    "array.array.fromstring": "array.array.frombytes",
    "xml.etree.ElementTree.Element.getiterator": "xml.etree.ElementTree.Element.iter",
    "xml.etree.ElementTree.ElementTree.getiterator": "xml.etree.ElementTree.ElementTree.iter",
    **_each(
        "unittest.TestCase",
        {
            "assertEquals failUnlessEqual": "unittest.TestCase.assertEqual",
            "assertNotEquals failIfEqual": "unittest.TestCase.assertNotEqual",
            "assertAlmostEquals failUnlessAlmostEqual": "unittest.TestCase.assertAlmostEqual",
            "assertNotAlmostEquals failIfAlmostEqual": "unittest.TestCase.assertNotAlmostEqual",
            "assert_ failUnless": "unittest.TestCase.assertTrue",
            "failIf": "unittest.TestCase.assertFalse",
            "failUnlessRaises": "unittest.TestCase.assertRaises",
            "assertRaisesRegexp": "unittest.TestCase.assertRaisesRegex",
            "assertRegexpMatches": "unittest.TestCase.assertRegex",
            "assertNotRegexpMatches": "unittest.TestCase.assertNotRegex",
        },
    ),
}

# A removed name that is written anew in numpy_names.py or stdlib_names.py, and what new code writes for it.
REWRITTEN: dict[str, str] = {
    "numpy.NINF": "-np.inf",
    "numpy.PZERO": "0.0",
    "numpy.NZERO": "-0.0",
    "numpy.alen": "len(a)",
    "numpy.asfarray": "np.asarray(a, float)",
    "numpy.asscalar": "a.item()",
    "numpy.cast": "np.asarray(a, dtype)",
    "numpy.in1d": "np.isin(a, b).ravel()",
    "numpy.issubclass_": "issubclass(a, b)",
    "numpy.msort": "np.sort(a, axis=0)",
    "numpy.sctypes": "a list of the types",
    **_each(
        "numpy.ndarray",
        {
            "itemset": "a[index] = value",
            "newbyteorder": "a.view(a.dtype.newbyteorder())",
            "ptp": "np.ptp(a)",
            "tostring": "a.tobytes()",
        },
    ),
    "numpy.generic.tostring": "a.tobytes()",
    "fractions.gcd": "math.gcd",
    "html.parser.HTMLParser.unescape": "html.unescape",
    "inspect.getargspec": "inspect.getfullargspec",
    "time.clock": "time.perf_counter or time.process_time",
    "xml.etree.ElementTree.Element.getchildren": "list(element)",
}

# The owners in those two tables that are classes. The others are modules.
CLASSES = (
    "array.array",
    "configparser.RawConfigParser",
    "html.parser.HTMLParser",
    "numpy.generic",
    "numpy.ndarray",
    "threading.Thread",
    "unittest.TestCase",
    "xml.etree.ElementTree.Element",
    "xml.etree.ElementTree.ElementTree",
)

# A removed module, and what new code imports for it. Regluon's dependency on setuptools provides distutils.
MODULES: dict[str, str] = {
    "distutils": "setuptools, shutil or packaging",
    "imp": "importlib",
}

_RAGGED = "ragged lists"

# A function that still exists, and the arguments that it takes again when old code calls it.
CALLS: dict[str, str] = {
    **_each(
        "numpy",
        {
            "array": f"{_RAGGED}, copy=False",
            "asarray asanyarray shape ndim size mean append delete concatenate savez savez_compressed": _RAGGED,
            "save": f"{_RAGGED}, fix_imports=",
            "sum": f"{_RAGGED}, generators",
            "stack vstack hstack dstack column_stack": "generators and other iterables",
            "fromstring": "binary data",
            "reshape": "newshape=",
            "percentile quantile nanpercentile nanquantile": "interpolation=",
        },
    ),
    "numpy.random.choice": _RAGGED,
    "numpy.random.permutation": _RAGGED,
    "json.load": "encoding=",
    "json.loads": "encoding=",
    "random.randint": "whole floats",
    "random.randrange": "whole floats",
    "random.sample": "sets",
    "random.seed": "any hashable seed, such as a NumPy integer",
    "random.shuffle": "a second argument",
}
