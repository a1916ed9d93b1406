"""The report shows a given result faithfully, in each of its forms."""

import base64
import dataclasses
import json
import math
import os
import re
import sys
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest
from rich.console import Console

from regluon.comparison.display import terminal
from regluon.comparison.report import Report
from regluon.comparison.results import Cause, Row, SideSummary, Statistic

HOSTILE = r"""<script>x</script>[/b]$\no{$"'&"""
VERSIONS = {"python": "3.11.7", "mxnet": "1.9.1", "numpy": "1.23.5"}
OURS = SideSummary("gpu", VERSIONS | {"regluon": "0.1.0"}, "gpu(0)", "float32", True, True, gpu_is_cpu=True)
THEIRS = SideSummary("old.rec", VERSIONS, "cpu(0)", "float32", False, False)


def row(layer, status="rounding", error=1e-7, tensor="output", phase="forward", step=0):
    return Row(step, phase, layer, "Dense", tensor, error, error, 1e-5, status)


def report_of(*rows, **fields):
    first = next((row for row in rows if row.status == "different"), None)
    verdict = "different" if first else "same" if all(row.status == "same" for row in rows) else "rounding"
    given = {"summary": "The summary.", "model": "net", "a": OURS, "b": THEIRS, "steps": 2} | fields
    return Report(verdict=verdict, first=first, rows=list(rows), **given)


def faulty():
    return report_of(
        *[row(f"body.{index}") for index in range(300)],
        row("tail.bn", "different", math.inf, "running_var"),
        *[row(f"after.{index}", "different", 2e-3, "weight.grad", "backward", 1) for index in range(40)],
        causes=[
            Cause("unbiased-variance", "tail.bn", 0, "By n - 1.", "Do so."),
            Cause("not-finite", "", 1, "NaN.", ""),
        ],
        statistics=[Statistic("tail.bn", "running_var", (1.0, 0.9, -math.inf), (1.0, math.nan, math.nan))],
        unpaired=[f"lone.{index}" for index in range(30)],
        notes=["Dropout was replayed."],
    )


def named(name):
    side = dataclasses.replace(OURS, label=name, context=name, versions={"mxnet": name, "python": name})
    return report_of(
        Row(0, "forward", name, name, name, 1.0, 1.0, 1e-5, "different", covers=(name,)),
        causes=[Cause("not-finite", name, 0, name, name)],
        statistics=[Statistic(name, name, (0.0, 1.0), (0.0, 2.0))],
        summary=name,
        model=name,
        a=side,
        notes=[name],
        unpaired=[name],
    )


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text = [], [], ""
        self.feed(html)
        self.links = [value for name, value in self.attributes if name in ("src", "href")]

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.text += data

    def plot_texts(self):
        plots = (ElementTree.fromstring(base64.b64decode(link.split(",")[1])) for link in self.links)
        return [[element.text for element in plot.findall(".//{*}text")] for plot in plots]


def test_the_text_starts_with_the_verdict_and_stays_short():
    lines = str(faulty()).splitlines()
    assert lines[0] == "DIFFERENT: The summary."
    assert len(lines) < 25
    table = [" ".join(line.split()) for line in lines]
    assert "0 forward tail.bn running_var inf inf 1.0e-05 different" in table
    assert lines[2:6] == ["Cause: By n - 1.", "Remedy: Do so.", "", "Notice: NaN."]
    assert "Compared 341 tensors of 341 layers in 2 steps: 300 rounding, 41 different." in lines
    assert "A: gpu (Regluon 0.1.0, gpu(0) computed on the CPU, float32, hybridized, training)" in lines
    assert "B: old.rec (Apache MXNet 1.9.1, cpu(0), float32, eager, predicting)" in lines
    assert "lone.11, and 18 more" in lines[-2]
    assert lines[-1] == "Dropout was replayed."


def test_agreeing_sides_show_the_closest_call_of_each_phase():
    text = str(report_of(row("a"), row("b", error=9e-6), row("c"), row("d", "same", 0.0, phase="backward")))
    assert re.findall(r"(forward|backward) +(\w)\b", text) == [("forward", "b"), ("backward", "d")]


def test_a_narrow_terminal_folds_a_name_and_loses_none_of_it():
    text = terminal.render(report_of(row("Q" * 90, "different")), Console(width=80, force_terminal=True))
    lines = re.sub(r"\x1b\[[\d;]*m", "", text).splitlines()
    assert max(map(len, lines)) <= 80
    assert "".join(lines).count("Q") == 90


def test_names_stay_text_in_a_terminal():
    text = str(named(HOSTILE + "\x1b[2J\n:smile:"))
    assert text.count(HOSTILE + r"\x1b[2J\n:smile:") == 10
    assert "\x1b" not in text


@pytest.mark.filterwarnings("error")
def test_names_stay_text_in_the_page_and_its_plots():
    report = named(HOSTILE[-16:] + "\x00層")
    plain, hostile = Page(named("harmless").to_html()), Page(named(HOSTILE).to_html())
    assert hostile.tags == plain.tags
    assert [name for name, _ in hostile.attributes] == [name for name, _ in plain.attributes]
    assert hostile.text.count(HOSTILE) == plain.text.count("harmless")
    errors, statistics = Page(report.to_html()).plot_texts()
    assert HOSTILE[-16:] + r"\x00層" in set(errors) & set(statistics)


def test_the_page_needs_no_other_file_and_lists_every_layer():
    report = faulty()
    html = report.to_html()
    page = Page(html)
    assert [link[:19] for link in page.links] == ["data:image/svg+xml;"] * 2
    assert not re.search(r"https?:|url\(|@import|<script", html)
    words = set(re.findall(r"[\w.]+", page.text))
    assert {row.layer for row in report.rows} | set(report.unpaired) <= words
    errors, statistics = page.plot_texts()
    assert {"first: tail.bn, running_var", "inf/NaN"} <= set(errors)
    assert {"side A", "side B", "A: -inf", "B: nan"} <= set(statistics)


def test_a_layer_that_shows_only_in_backward_takes_its_place_in_the_page():
    backward = [row(name, phase="backward") for name in ("L3", "L2", "L1")]
    text = Page(report_of(row("L1"), row("L3"), *backward).to_html()).text
    assert re.findall(r"L\d", text.partition("All layers")[2]) == ["L1", "L2", "L3"]


def test_a_notebook_gets_a_fragment():
    page = Page(report_of(row("", "same", 0.0))._repr_html_())
    assert page.tags[:2] == ["style", "div"]
    assert "(model)" in page.text


def test_json_is_strict_and_names_the_first_divergence():
    data = json.loads(faulty().to_json(), parse_constant=pytest.fail)
    assert data["verdict"] == "different"
    assert data["first"] == {"layer": "tail.bn", "tensor": "running_var", "phase": "forward", "step": 0}
    assert data["rows"][300]["difference"] == "Infinity"
    assert (data["statistics"][0]["a"], data["statistics"][0]["b"]) == ([1, 0.9, "-Infinity"], [1, "NaN", "NaN"])
    assert json.loads(report_of(row("a")).to_json())["first"] is None


def test_the_dataframe_has_every_row(monkeypatch):
    frame = faulty().to_dataframe()
    assert frame.status.value_counts().to_dict() == {"rounding": 300, "different": 41}
    assert frame.query("tensor == 'running_var'").layer.tolist() == ["tail.bn"]
    assert frame.error_a.dtype == "float64"
    monkeypatch.setitem(sys.modules, "pandas", None)
    with pytest.raises(ImportError, match="pip install pandas"):
        faulty().to_dataframe()


def test_the_assertion():
    same, rounding = report_of(row("a", "same", 0.0)), report_of(row("a"))
    same.assert_agrees(exactly=True)
    rounding.assert_agrees()
    with pytest.raises(AssertionError, match="only up to rounding"):
        rounding.assert_agrees(exactly=True)
    with pytest.raises(AssertionError, match=r"tail\.bn +running_var"):
        faulty().assert_agrees()
    assert [bool(report) for report in (same, rounding, faulty())] == [True, True, False]


@pytest.mark.parametrize("save", ["save_json", "save_html"])
def test_a_failed_save_leaves_the_earlier_file(tmp_path, monkeypatch, save):
    def disk_full(descriptor):
        raise OSError(28, "No space left on device")

    (tmp_path / "report").write_text("earlier")
    monkeypatch.setattr(os, "fsync", disk_full)
    with pytest.raises(OSError, match="No space"):
        getattr(report_of(row("a")), save)(tmp_path / "report")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]
