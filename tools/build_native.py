"""Builds the native kernels in build/ and puts the module into the source tree, for work on the C++."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build" / "native"
MODULE = "_native" + sysconfig.get_config_var("EXT_SUFFIX")


def main() -> None:
    cmake = shutil.which("cmake", path=os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()]))
    if cmake is None:
        sys.exit("CMake was not found. Install it, for example with `pip install cmake`.")
    options = [f"-DPython_EXECUTABLE={sys.executable}", "-DREGLUON_REQUIRE_NATIVE=ON"]
    for arguments in (["-S", ROOT, "-B", BUILD, *options], ["--build", BUILD, "--parallel", str(os.cpu_count() or 1)]):
        if status := subprocess.run([cmake, *map(str, arguments)]).returncode:
            sys.exit(status)
    # Writing over a loaded module would crash the processes that use it, so the new file replaces it by name.
    target = ROOT / "src" / "mxnet" / "_core" / "kernels" / MODULE
    shutil.copy2(BUILD / MODULE, staged := target.with_name("staged.so"))
    staged.replace(target)
    print(f"Built {target.relative_to(ROOT)}")


if __name__ == "__main__":
    main()
