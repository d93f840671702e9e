"""Gives the wheel the two programs in ../bin, their version and their platform."""

import re
import subprocess
import sysconfig
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from hatchling.metadata.plugin.interface import MetadataHookInterface

PROGRAMS = Path(__file__).resolve().parent.parent / "bin"


class Version(MetadataHookInterface):
    def update(self, metadata: dict[str, Any]) -> None:
        """Go's v1.2.3 becomes 1.2.3. A commit's date and hash follow as a local version."""
        if not (PROGRAMS / "coordinator").exists():
            raise FileNotFoundError(f"{PROGRAMS} has no programs; `make wheel` builds them first")
        version = subprocess.check_output([PROGRAMS / "coordinator", "--version"], text=True).split()[2]
        tagged = re.fullmatch(r"v(\d+\.\d+\.\d+)(.*)", version)
        release, rest = tagged.groups() if tagged else ("0.0.0", version)
        local = ".".join(re.findall(r"[0-9A-Za-z]+", rest))
        metadata["version"] = f"{release}+{local}" if local else release


class Programs(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        for name in ("coordinator", "island"):
            build_data["force_include"][str(PROGRAMS / name)] = f"skerry/bin/{name}"
        # Not manylinux, which promises to need no library beyond a short list. The island needs libOpenCL.
        build_data["tag"] = "py3-none-" + re.sub(r"[-.]", "_", sysconfig.get_platform())
        build_data["pure_python"] = False
