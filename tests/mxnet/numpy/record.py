"""Records the rows' dtypes and graphs from the real MXNet, and has it run the graphs that Regluon exports.

python tests/mxnet/numpy/record.py --mxnet-python PATH [topic ...]
"""

import argparse
import json
import os
import subprocess
import sys
import warnings
from pathlib import Path

sys.path[0] = str(Path(__file__).resolve().parents[3])

import mxnet as mx  # noqa: E402
from tests.mxnet.numpy import table  # noqa: E402


def surviving(function):
    """What ``function`` gives in a child process, or None if it raises or MXNet aborts."""
    reading, writing = os.pipe()
    if (child := os.fork()) == 0:
        os.close(2)
        try:
            os.write(writing, json.dumps(function()).encode())
        finally:
            os._exit(0)
    os.close(writing)
    with os.fdopen(reading) as answer:
        text = answer.read()
    os.waitpid(child, 0)
    return json.loads(text or "null")


def observe(row, our_graph):
    arrays = row.arrays()

    def inputs():
        return [mx.np.array(each, dtype=each.dtype) for each in arrays]

    def gives_numpys_values(text):
        results = table.run_graph(mx.sym.load_json(text), inputs(), mx)
        return table.are_right(row, [each.asnumpy() for each in results], arrays)

    def dtypes():
        results = [each.asnumpy() for each in table.as_list(row.call(mx.np, *inputs()))]
        return [each.dtype.name for each in results] if table.are_right(row, results, arrays) else None

    def graph():
        text = table.graph_of(row, mx).tojson()
        return (
            {key: json.loads(text)[key] for key in ("nodes", "arg_nodes", "heads", "attrs")}
            if gives_numpys_values(text)
            else None
        )

    def runs():
        return table.outline(our_graph) if gives_numpys_values(our_graph) else None

    steps = {"dtypes": dtypes, "graph": graph, "runs": runs} if row.hybridize else {"dtypes": dtypes}
    found = surviving(lambda: {key: step() for key, step in steps.items()})  # one child is enough for most rows
    return {"row": row.name, "graph": None, **(found or {key: surviving(step) for key, step in steps.items()})}


def is_current(entry, our_graph):
    return bool(entry and entry["dtypes"] and entry.get("runs") == (our_graph and table.outline(our_graph)))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mxnet-python", help="the real MXNet's interpreter, which then gets our graphs as its input")
    parser.add_argument(
        "--new", action="store_true", help="keep the rows that MXNet has computed and whose graph is the same"
    )
    parser.add_argument("topics", nargs="*", default=table.topics())
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    mx.npx.set_np()
    rows = {topic: table.rows_of(topic) for topic in options.topics}
    if options.mxnet_python:
        graphs = {row.name: table.graph_of(row, mx).tojson() for each in rows.values() for row in each if row.hybridize}
        environment = {**os.environ, "OMP_NUM_THREADS": "1", "MXNET_ENGINE_TYPE": "NaiveEngine"}
        command = [options.mxnet_python, __file__, *["--new"] * options.new, *options.topics]
        sys.exit(subprocess.run(command, input=json.dumps(graphs), text=True, env=environment).returncode)
    graphs = json.load(sys.stdin)
    table.RECORDINGS.mkdir(exist_ok=True)
    for topic, members in rows.items():
        earlier = table.recordings_of(topic) if options.new and (table.RECORDINGS / f"{topic}.jsonl").exists() else {}
        entries = [
            earlier[row.name]
            if is_current(earlier.get(row.name), graphs.get(row.name))
            else observe(row, graphs.get(row.name))
            for row in members
        ]
        lines = "".join(json.dumps(entry, separators=(",", ":")) + "\n" for entry in entries)
        (table.RECORDINGS / f"{topic}.jsonl").write_text(lines, encoding="utf-8")
        print(f"{topic}: MXNet refuses or miscomputes", [entry["row"] for entry in entries if not entry["dtypes"]])


if __name__ == "__main__":
    main()
