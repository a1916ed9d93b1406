"""What ``regluon run`` does not restore, as plain data, each with its remedy."""

from __future__ import annotations

OLDER_NUMPY = "Or install an older NumPy: pip install 'numpy<2'."

_BACKPORTED = "aifc cgitb chunk imghdr mailcap nntplib pipes smtpd sndhdr sunau telnetlib uu xdrlib"


def _each(prefix: str, remedies: dict[str, str]) -> dict[str, str]:
    return {prefix + name: remedy for names, remedy in remedies.items() for name in names.split()}


# A removed module, and the remedy.
MODULES: dict[str, str] = {
    **{name: f"Python removed it. Install a copy: pip install standard-{name}." for name in _BACKPORTED.split()},
    "audioop": "Python removed it. Install a copy: pip install audioop-lts.",
    "cgi": "Python removed it. Install a copy: pip install legacy-cgi. For cgi.escape, use html.escape.",
    "dummy_threading": "Python removed it. Import threading.",
    "parser": "Python removed it. Use ast.",
    **_each("", {"asyncore asynchat": "Python removed it. Use asyncio, or Python 3.11."}),
    **_each("", {"crypt lib2to3 msilib nis ossaudiodev spwd": "Python removed it. Use Python 3.12 or older."}),
    "numpy.distutils": "NumPy does not have it on Python 3.12 and later. Use setuptools.",
    "numpy.dual": "NumPy removed it. Use numpy.linalg and numpy.fft.",
    "numpy.compat": f"NumPy removed it. Use Python's own types. {OLDER_NUMPY}",
}

# A removed name, and the remedy.
NAMES: dict[str, str] = {
    **_each(
        "numpy.",
        {
            "fv ipmt irr mirr nper npv pmt ppmt pv rate": "It moved to the package numpy-financial.",
            "find_common_type": f"Use np.result_type. {OLDER_NUMPY}",
            "issctype maximum_sctype nbytes obj2sctype sctype2char": f"Use np.dtype. {OLDER_NUMPY}",
            "recfromcsv recfromtxt": f"Use np.genfromtxt. {OLDER_NUMPY}",
            "mafromtxt ndfromtxt": "Use np.genfromtxt.",
            "loads": "Use pickle.loads.",
            "MachAr": "Use np.finfo.",
            "safe_eval": f"Use ast.literal_eval. {OLDER_NUMPY}",
            "chararray compare_chararrays": f"It moved to np.char. {OLDER_NUMPY}",
            "DataSource": f"It moved to np.lib.npyio. {OLDER_NUMPY}",
            "byte_bounds": f"It moved to np.lib.array_utils. {OLDER_NUMPY}",
            "format_parser": f"It moved to np.rec. {OLDER_NUMPY}",
            "fastCopyAndTranspose": f"Use a.T.copy(). {OLDER_NUMPY}",
            "geterrobj seterrobj": f"Use np.errstate. {OLDER_NUMPY}",
            "set_string_function": f"Use np.set_printoptions. {OLDER_NUMPY}",
            "deprecate deprecate_with_doc disp lookfor source who": f"NumPy removed it. Do without it. {OLDER_NUMPY}",
            "Tester testing.Tester testing.dec testing.raises testing.run_module_suite": "Use pytest.",
        },
    ),
    **_each("ast.", {"Bytes Ellipsis NameConstant Num Str": "Python 3.14 removed it. Use ast.Constant."}),
    **_each("pkgutil.", {"find_loader get_loader ImpImporter ImpLoader": "Use importlib.util.find_spec."}),
    **_each("platform.", {"dist linux_distribution": "Use platform.freedesktop_os_release."}),
    **_each("sys.", {"getcheckinterval setcheckinterval": "Use sys.getswitchinterval and sys.setswitchinterval."}),
    **_each("unittest.", {"findTestCases getTestCaseNames makeSuite": "Use unittest.TestLoader."}),
    **_each("urllib.request.", {"URLopener FancyURLopener": "Use urllib.request.urlopen or urlretrieve."}),
    "asyncio.coroutine": "Write async def.",
    "cgi.escape": "Use html.escape.",
    "inspect.formatargspec": "Use str(inspect.signature(function)).",
    "ssl.wrap_socket": "Use ssl.SSLContext.wrap_socket.",
}

# A regular expression for the message of an error, and the remedy.
ERRORS: dict[str, str] = {
    r"Python integer -?\d+ out of bounds for": (
        f"NumPy 2 no longer widens a type to fit a Python number. Convert first, with astype(). {OLDER_NUMPY}"
    ),
    r"truth value of an empty array": f"Test a.size > 0. {OLDER_NUMPY}",
    r"inhomogeneous shape": "If the list is meant to be ragged, pass np.array(the_list, dtype=object) in its place.",
    r"only 0-dimensional arrays can be converted": f"For an array of one element, call .item(). {OLDER_NUMPY}",
    r"only integers, slices .* are valid indices": "To index with a list of slices, write a[tuple(the_list)].",
    r"histogram\w*\(\) got an unexpected keyword argument 'normed'": "Pass density= in place of normed=.",
    r"Object arrays cannot be loaded when allow_pickle=False": "If you trust the file, pass allow_pickle=True.",
    r"invalid mode: '\w*U\w*'": "Python 3.11 removed the mode 'U'. Leave the letter out: it is the default.",
    r"global flags not at the start": "Since Python 3.11, flags such as (?i) must open the regular expression.",
    r"mutable default .* for field": "Since Python 3.11, use dataclasses.field(default_factory=...).",
    r"'float' object cannot be interpreted as an integer": "Older versions took some whole floats. Use int() or //.",
    r"before the\s+current process has finished its bootstrapping": (
        "A process that is not forked imports the script again. Put its work under `if __name__ == '__main__':`."
    ),
}
