"""CSV, .lst and .idx files as people save them give the clean file's result, or a message with the cause."""

import itertools
import re

import pytest

import mxnet as mx
from mxnet._core.formats import image_list, libsvm, recordio
from mxnet.ndarray.sparse import csr_matrix


def table(path, **options):
    return mx.io.CSVIter(data_csv=path, data_shape=(2,), batch_size=2, **options).next().data[0].asnumpy().tolist()


def sparse_table(path):
    table = libsvm.read([path], 2)
    return csr_matrix((table.values, table.columns, table.starts), (2, 2)).asnumpy().tolist()


FORMATS = {
    "libsvm": ("1 1:2.5 # a comment\n0 0:3\n", sparse_table, [[0, 2.5], [3, 0]]),
    "csv": ("1,-2.5\n3,4\n", table, [[1, -2.5], [3, 4]]),
    "lst": (
        "7\t1.5\tmy été.jpg\n2.0\t0\t3\tb.jpg\n",
        image_list.read,
        [(7, (1.5,), "my été.jpg"), (2, (0, 3), "b.jpg")],
    ),
    "idx": ("7\t0\n2\t48\n", recordio.read_index, [(7, 0), (2, 48)]),
}
SAVINGS = {
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "BOM": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "blank lines": lambda text: ("\n" + text.replace("\n", "\n \t\n\n")).encode(),
    "quotes": lambda text: re.sub(r"[^\t\n,]+", r'"\g<0>"', text).encode(),
    "no last ending": lambda text: text.strip().encode(),
    "spaces": lambda text: text.replace("\t", " \t ").replace(",", " , ").replace("\n", " \n").encode(),
}


@pytest.mark.parametrize(
    ("kind", "saving"), [pair for pair in itertools.product(FORMATS, SAVINGS) if pair != ("libsvm", "quotes")]
)
def test_any_saving_gives_the_same(tmp_path, kind, saving):
    text, read, expected = FORMATS[kind]
    (path := tmp_path / "mes données").write_bytes(SAVINGS[saving](text))
    assert read(path) == expected


@pytest.mark.parametrize("text", ["1;-2.5\n3;4", "1\t−2.5\n3\t4", '"1","-2.5",,\n3,4,,\n,,,', "+1.0,-25e-1\n03,4."])
def test_tables_from_spreadsheets(tmp_path, text):
    (tmp_path / "a.csv").write_bytes(text.encode())
    assert table(tmp_path / "a.csv") == FORMATS["csv"][2]


def test_a_header_is_skipped_with_a_warning(tmp_path):
    (tmp_path / "a.csv").write_text("x,y\n1,2\n3,4\n")
    with pytest.warns(UserWarning, match="Line 1 .* header"):
        assert table(tmp_path / "a.csv") == [[1, 2], [3, 4]]


@pytest.mark.parametrize("top", ["Title,\n,\nx,y\n", "Title,\n,\n"])
def test_empty_rows_under_a_title_are_no_examples(tmp_path, top):
    (tmp_path / "a.csv").write_text(top + "1,2\n3,4\n")
    with pytest.warns(UserWarning, match="header"):
        assert table(tmp_path / "a.csv") == [[1, 2], [3, 4]]


@pytest.mark.filterwarnings("ignore:.*header")
def test_an_empty_row_under_a_header_is_an_example(tmp_path):
    (tmp_path / "a.csv").write_text("x,y\n,\n1,2\n3,4\n")
    with pytest.raises(mx.MXNetError, match=r"line 2: .*row of empty cells"):
        table(tmp_path / "a.csv")


@pytest.mark.parametrize(
    ("dtype", "text"), [("uint8", "256"), ("uint8", "-1"), ("int32", "nan"), ("int64", str(2**63)), ("float16", "7e4")]
)
def test_a_value_beyond_the_dtype_is_refused(tmp_path, dtype, text):
    (tmp_path / "a.csv").write_text(f"1,2\n3,{text}\n")
    with pytest.raises(mx.MXNetError, match=f"line 2: {dtype} cannot hold '{text}', in column 2"):
        table(tmp_path / "a.csv", dtype=dtype)


def test_a_missing_label_is_refused(tmp_path):
    (tmp_path / "a.csv").write_text("1,2\n3,4\n")
    (tmp_path / "labels.csv").write_text('1\n""\n3\n')  # as pandas writes a lone missing value
    with pytest.raises(mx.MXNetError, match=r"labels\.csv', line 2"):
        table(tmp_path / "a.csv", label_csv=tmp_path / "labels.csv")


@pytest.mark.parametrize("saving", ["CRLF", "CR", "BOM", "UTF-16", "blank lines", "no last ending"])
def test_any_saving_gives_the_same_word_vectors(tmp_path, saving):
    (tmp_path / "a.vec").write_bytes(SAVINGS[saving]("</s> 1 2\nété 3 4\n\ufeff 5 6\n"))
    vectors = mx.contrib.text.embedding.CustomEmbedding(tmp_path / "a.vec")
    assert vectors.idx_to_token == ["<unk>", "</s>", "été", "\ufeff"]
    assert vectors.idx_to_vec.asnumpy().tolist() == [[0, 0], [1, 2], [3, 4], [5, 6]]


def test_word_vectors_in_another_encoding_need_its_name(tmp_path):
    (tmp_path / "a.vec").write_bytes("été 3 4\n".encode("latin-1"))
    with pytest.raises(ValueError, match=r"a\.vec' is not utf8 text.*pass its encoding"):
        mx.contrib.text.embedding.CustomEmbedding(tmp_path / "a.vec")
    assert mx.contrib.text.embedding.CustomEmbedding(tmp_path / "a.vec", encoding="latin-1").idx_to_token[1] == "été"


def test_large_integers_stay_exact(tmp_path):
    (tmp_path / "a.csv").write_text(f"{2**62 + 1}.0,0\n1,2\n")
    assert table(tmp_path / "a.csv", dtype="int64")[0][0] == 2**62 + 1


@pytest.mark.parametrize(
    ("kind", "content", "cause"),
    [
        ("csv", b"1;2,5\n3;4", "line 1: .*column 2.*decimal point"),
        ("csv", b"1,2\n3\n", "line 2: expected 2 values"),
        ("csv", b"1,2\n,4\n", "line 2: .*column 1.*missing value"),
        ("csv", b"1,2\n,\n3,4\n", "line 2: .*row of empty cells"),
        ("csv", b",\n1,2\n3,4\n", "line 1: .*row of empty cells"),
        ("csv", b"1;2\n\n ; \n3;4\n", "line 3: .*row of empty cells"),
        ("csv", b"1\t2\n\t\n3\t4\n", "line 2: .*row of empty cells"),
        ("csv", b'1,2\n"",""\n3,4\n', "line 2: .*row of empty cells"),
        ("csv", b"1kg,2\n3,4\n", "line 1: .*'1kg'"),
        ("csv", b"1,2\n3,1e99\n", "line 2: float32 cannot hold"),
        ("csv", b"1,2\n" * 99 + b"\0\0\0\0", "line 100: it has zero bytes"),
        ("lst", b"0\t1\t\xe9t\xe9.jpg\n", "line 1: it is not UTF-8"),
        ("lst", b"0 1 a.jpg\n", "line 1: .*tabs"),
        ("lst", b"0\t1\ta.jpg\n0\t1\tb.jpg\n", "line 2: the index 0 is on line 1 too"),
        ("libsvm", b"1 0:1\n1 2:1\n", "line 2: expected a column from 0 to 1"),
        ("libsvm", b"1 0:1,5\n", "line 1: .*'1,5' is no number"),
        ("idx", b"0\t0\n1\n", "line 2: expected a key"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_ambiguous_is_refused(tmp_path, kind, content, cause):
    (tmp_path / "input").write_bytes(content)
    with pytest.raises(mx.MXNetError, match=f"input', {cause}"):
        FORMATS[kind][1](tmp_path / "input")
