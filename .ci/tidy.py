"""Runs clang-tidy on the sources under the given folders: tidy.py CLANG_TIDY BUILD JOBS FOLDER...

It spends most of its time in Eigen, Asio and Boost.Test, once for each unit, so the sources are joined into a few.
"""

import json
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

INCLUDE = re.compile(r"^#include .*$", re.MULTILINE)
ENTRY = re.compile(r"\b(main|LLVMFuzzerTestOneInput)\(")
# It is meant not to compile.
SKIPPED = Path("tests/framework/state/refused_fields.cc")
# A file that is empty on any other system.
FOR_WINDOWS = re.compile(r"(//.*\n|\n)*#ifdef _WIN32\n")
WINDOWS_FLAGS = ["--target=x86_64-w64-mingw32", "-idirafter/usr/include", "-D_WIN32_WINNT=0x0A00"]


def read_flags(build: Path) -> list[str]:
    """The include paths and macros of every target."""
    flags: dict[str, None] = {}
    for entry in json.loads((build / "compile_commands.json").read_text(encoding="utf-8")):
        words = shlex.split(entry["command"].replace("-isystem ", "-isystem"))
        flags.update(dict.fromkeys(word for word in words if word.startswith(("-I", "-isystem", "-D"))))
    return ["-std=c++20", *flags]


def join_sources(sources: list[Path]) -> dict[str, str]:
    """A unit for each top folder, one for Windows, and one for the whole programs, which each get a namespace."""
    units: dict[str, str] = {}
    for number, source in enumerate(sources):
        text = source.read_text(encoding="utf-8")
        include = f'#include "{source.resolve()}"\n'
        entry = ENTRY.search(text)
        if FOR_WINDOWS.match(text):
            units["windows"] = units.get("windows", "") + include
        elif source.parts[0] == "examples" or (entry and source.parts[:2] != ("tests", "bench")):
            name = entry[1] if entry else "main"
            wrapped = f"#define {name} Entry{number}\nnamespace program{number} {{\n{include}}}\n#undef {name}\n"
            headers = "".join(f"{line}\n" for line in INCLUDE.findall(text)).replace(' "', f' "{source.parent.resolve()}/')
            units["programs"] = headers + units.get("programs", "") + wrapped
        else:
            # The tests alone take as long as the rest, so they make two.
            name = "later_tests" if source.parts[0] == "tests" and source.parts[1] >= "s" else source.parts[0]
            units[name] = units.get(name, "") + include
    return units


def main() -> int:
    program, build, jobs, folders = sys.argv[1], Path(sys.argv[2]), int(sys.argv[3]), sys.argv[4:]
    sources = sorted(path for folder in folders for path in Path(folder).rglob("*") if path.suffix in (".cpp", ".cc"))
    flags = read_flags(build)

    def tidy(name: str, text: str) -> bool:
        unit = build / f"lint_{name}.cpp"
        unit.write_text(text, encoding="utf-8")
        command = [program, "--quiet", "--config-file=.clang-tidy", str(unit), "--", "-w", "-ferror-limit=0", *flags]
        if name == "windows":
            command += WINDOWS_FLAGS
        return subprocess.run(command, check=False).returncode == 0

    units = join_sources([source for source in sources if source != SKIPPED and "python" not in source.parts])
    largest_first = sorted(units, key=lambda name: not name.endswith(("tests", "sim")))
    with ThreadPoolExecutor(jobs) as pool:
        return 0 if all(list(pool.map(lambda name: tidy(name, units[name]), largest_first))) else 1


if __name__ == "__main__":
    sys.exit(main())
