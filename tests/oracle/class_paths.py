"""Where each public class says that it is defined. Run this module on the real wheel to record that."""

import importlib
import json
from pathlib import Path

RECORDING = Path(__file__).parent / "recordings" / "class_paths.json"


def public_classes():
    """Each class among the recorded public names, with the name that it is found under."""
    for line in RECORDING.with_name("public_names.jsonl").read_text(encoding="utf-8").splitlines():
        entry = json.loads(line)
        module = importlib.import_module(entry["module"])
        for name in [*entry["names"], *entry["repeats"]]:
            value = getattr(module, name, None)
            if isinstance(value, type) and value.__module__.startswith("mxnet"):
                yield name, value


if __name__ == "__main__":
    paths = {}
    for name, klass in public_classes():
        paths.setdefault(klass.__module__, set()).add(name)
    lines = [f"{json.dumps(module)}: {json.dumps(sorted(names))}" for module, names in sorted(paths.items())]
    RECORDING.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")
