"""Adds what CMake builds to the wheel: the package's library, both commands, and what those look for in their prefix.

PIPEWRIGHT_BUILD may name a finished build folder. Without it, `make build` runs first.
"""

import os
import re
import shutil
import subprocess
import sysconfig
import tempfile
from pathlib import Path

from setuptools import setup
from setuptools.command.install import install


def finished_build() -> str:
    if folder := os.environ.get("PIPEWRIGHT_BUILD"):
        return folder
    flags = f"-DBUILD_TESTING=OFF {os.environ.get('CMAKE_ARGS', '')}"
    if subprocess.call(["make", "build", "INSTALL_PACKAGES=no", f"CMAKE_ARGS={flags}"]):
        raise SystemExit("error: the build failed; docs/install.md says what it needs")
    return "build"


class InstallWithCMake(install):  # type: ignore[misc]
    def run(self) -> None:
        super().run()
        command = ["cmake", "--install", finished_build(), "--strip", "--prefix"]
        subprocess.check_call([*command, self.install_lib, "--component", "python"])
        subprocess.check_call([*command, self.install_data])
        # The programs themselves, since a launcher in Python would take longer than a compile.
        shutil.move(Path(self.install_data, "bin"), self.install_scripts)


with tempfile.TemporaryDirectory() as scratch:
    setup(
        version=re.findall(r"project\(Pipewright VERSION ([\d.]+)", Path("CMakeLists.txt").read_text())[0],
        cmdclass={"install": InstallWithCMake},
        options={"build": {"build_base": scratch}, "bdist_wheel": {"plat_name": sysconfig.get_platform()}},
    )
