"""Lines that hold on Python 3.7 with NumPy 1.19. Run it there to check them: it prints those that fail."""

import sys
import warnings

SETUP = """
import array, base64, collections, configparser, fractions, html.parser, inspect, io, json, locale, logging, math
import pickle, random, threading, time, unittest, xml.etree.ElementTree as ET
import numpy as np
one = np.array([2.5], "float32")
ragged = [[1], [2, 3]]
"""

LINES = """
assert (float(one), int(one), complex(one), float(one[None] * 2)) == (2.5, 2, 2.5, 5)
assert int(np.array([2**60 + 1])) == 2**60 + 1
assert "%f %d %.1e" % (one, one, one) == "2.500000 2 2.5e+00"
assert (math.sqrt(one * 10), math.floor(one), math.isnan(one), math.exp(one - one)) == (5, 2, False, 1)
assert float(np.concatenate([one])) + float(np.array([one])) + float(np.mean([one, one], axis=0)) == 7.5
assert logging.makeLogRecord({"msg": "%.1f", "args": (one,)}).getMessage() == "2.5"
for t in "f2 f4 f8 g i1 u1 i4 i8 c8 c16".split(): a = np.zeros(2, t); a[1] = one * 2; assert a.tolist() == [0, 5], t
a = np.zeros((2, 2)); a[0, 1] = one; a[1][0] += one; a[1, 1] = one[None]; assert a.tolist() == [[0, 2.5], [2.5, 2.5]]
assert float(np.matrix([[3.0]])) == 3
with raises(TypeError): float(np.ones(2))
with raises(TypeError): int(np.ones(0))
with raises(TypeError): float(np.array([1j]))
with raises(ValueError): np.zeros(2)[0] = np.ones(2)
assert np.array([0.5, one], "float32").tolist() == [0.5, 2.5] and np.mean([0.5, one]) == 1.5
assert np.array(ragged).dtype == object and np.asarray(ragged).tolist() == np.asanyarray(a=ragged).tolist() == ragged
assert np.array([(np.ones((2, 2)), 1)] * 3).shape == (3, 2) and np.shape(ragged) == (2,) and np.ndim(ragged) == 1
with raises(ValueError): np.array(ragged, float)
assert np.concatenate([ragged, ragged]).tolist() == np.append(ragged, ragged).tolist() == ragged * 2
assert np.delete(ragged, 0).tolist() == [[2, 3]] and np.sum(ragged) == [1, 2, 3] and np.size(ragged) == 2
assert np.random.choice(ragged) in ragged and sorted(np.random.permutation(ragged)) == ragged
f = io.BytesIO(); np.save(f, ragged, fix_imports=True); f.seek(0); assert np.load(f, None, True).tolist() == ragged
f = io.BytesIO(); np.savez(f, [1], x=ragged); f.seek(0); assert np.load(f, allow_pickle=True)["x"].tolist() == ragged
assert np.array([1], copy=False).tolist() == [1] and np.array(one, copy=False) is one and np.array(one) is not one
assert np.array(one, "float64", copy=False).dtype == "float64"
a = np.fromstring(b"abc", np.uint8, 2); a += 1; assert a.tolist() == [98, 99] and np.fromstring("a", "u1") == 97
assert np.fromstring("1 2", sep=" ").tolist() == np.fromstring("1,2", int, -1, ",").tolist() == [1, 2]
assert np.uint8([97, 98]).tostring() == b"ab" and np.uint8(97).tostring() == b"a"
a = np.zeros((2, 2)); a.itemset(1, 5); a.itemset((1, 0), 6); a.itemset(1, 1, 7); assert a.tolist() == [[0, 5], [6, 7]]
assert np.array([[1, 4]]).ptp(axis=1) == 3 and np.uint16([1]).newbyteorder() == 256
assert np.sum(i for i in range(4)) == 6 and np.vstack(i for i in ragged[:1]).shape == (1, 1)
assert np.stack({1: one}.values(), axis=1).shape == (1, 1) and np.hstack(map(list, ragged)).tolist() == [1, 2, 3]
assert np.reshape(one, newshape=(1, 1)).shape == np.reshape(a=one, newshape=(1, 1)).shape == (1, 1)
assert np.percentile([1, 2], 40, interpolation="higher") == 2
assert np.float is float and np.int0 is np.intp and np.NINF == -np.Inf and np.math.factorial(3) == np.product([2, 3])
assert np.asfarray([1], "i").dtype == float and np.cast["int32"](2.5) == np.alen([0, 0]) == np.asscalar(np.array([2]))
assert np.msort([[2], [1]]).tolist() == [[1], [2]] and np.in1d([[1, 2]], [2]).tolist() == [False, True]
assert np.issubclass_(np.float32, np.floating) and not np.issubclass_(1, int) and np.int8 in np.sctypes["int"]
np.warnings.filterwarnings("ignore", category=np.VisibleDeprecationWarning)
from numpy import *; assert array(ragged).shape == (2,) and isnan(NaN) and float(one) == 2.5
from numpy import asarray; assert asarray(ragged).shape == (2,)
load = np.save; np.save = len; assert np.save is len; np.save = load; np.save(io.BytesIO(), ragged)
assert pickle.loads(pickle.dumps(np.mean))([1, 3]) == 2 and type("A", (), {"f": np.array})().f([1]) == 1
from collections import Iterable, MutableMapping; assert isinstance({}, MutableMapping) and isinstance([], Iterable)
assert 0 <= time.clock() <= time.clock() and not threading.Thread().isAlive() and fractions.gcd(4, -6) == -2
assert inspect.getargspec(lambda a, b=1, **c: 0).keywords == "c" and locale.format("%d", 3) == "3"
assert base64.decodestring(base64.encodestring(b"a")) == b"a" == array.array("B", [97]).tostring()
c = configparser.SafeConfigParser(); c.readfp(io.StringIO("[a]")); assert c.sections() == ["a"]
e = ET.fromstring("<a><b/></a>"); assert e.getchildren() == list(e.getiterator("b")) == [e[0]]
assert html.parser.HTMLParser().unescape("&lt;") == "<" and json.loads("1", encoding="utf8") == 1
with raises(AssertionError): unittest.TestCase().assertEquals(1, 2)
assert random.sample({1}, 1) == [1] and random.randint(2.0, 2.0) == random.randrange(2.0, 3) == 2
random.seed(np.int64(3)); assert random.random() == random.Random(3).random()
a = [0, 1, 2]; random.shuffle(a, lambda: 0.0); assert a == [1, 2, 0]
assert np.lib.arraysetops.union1d([1], [2]).tolist() == [1, 2]
from numpy.lib.function_base import average; assert average([1, 3]) == 2
import imp; assert imp.load_source("again", fractions.__file__).Fraction(2, 4) == 0.5
import imp; assert imp.load_module("colorsys", *imp.find_module("colorsys")).rgb_to_hsv(0, 0, 0) == (0, 0, 0)
"""


def failures():
    import unittest

    warnings.simplefilter("ignore")
    found = []
    for line in LINES.strip().splitlines():
        try:
            exec(SETUP + line, {"raises": unittest.TestCase().assertRaises})
        except Exception as error:
            found.append(f"{line}: {error!r}")
    return found


if __name__ == "__main__":
    sys.exit("\n".join(failures()) or 0)
