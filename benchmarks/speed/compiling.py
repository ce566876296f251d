"""Times compiling, in processor seconds and as ratios to a program that solves by Eigen's LLT."""

import json
import os
import re
import shlex
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
REFERENCE = """
#include <Eigen/Dense>
#include <iostream>
int main() {
  const Eigen::MatrixXd a = Eigen::MatrixXd::Random(9, 9);
  const Eigen::MatrixXd gram = a * a.transpose();
  std::cout << gram.llt().solve(Eigen::VectorXd::Ones(9)).sum() << '\\n';
}
"""


@dataclass
class Cost:
    seconds: float
    gibibytes: float


def cost_of(command: list[str]) -> Cost:
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if status != 0:
        sys.exit(f"failed: {shlex.join(command)}")
    # The peak is that of the largest process among the child's descendants.
    return Cost(usage.ru_utime, usage.ru_maxrss / 2**20)


def check_symbols(source: Path, compiled: Path) -> None:
    """Fails if a function's name holds a word from one of the program's "Emits no" lines."""
    symbols = subprocess.check_output(["nm", "--demangle", str(compiled)], text=True)
    for line in re.findall("^// Emits no: (.*)", source.read_text(), re.MULTILINE):
        if found := [word for word in line.split() if word in symbols]:
            sys.exit(f"{source.name} compiles {', '.join(found)}, which it never runs")


def example_flags(build: Path) -> list[str]:
    commands = json.loads((build / "compile_commands.json").read_text())
    words = next(shlex.split(c["command"]) for c in commands if "quickstart.cpp" in c["file"])
    return words[: words.index("-o")]


def main() -> None:
    build = Path(sys.argv[1])
    options = ["-DBQUAD_TESTS=ON", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"]
    cost_of(["cmake", "-S", str(ROOT), "-B", str(build), *options])
    (build / "reference.cpp").write_text(REFERENCE)
    flags = example_flags(build)
    output = ["-o", str(build / "timed.o"), "-c"]
    reference = min(
        (cost_of([*flags, *output, str(build / "reference.cpp")]) for _ in range(3)),
        key=lambda cost: cost.seconds,
    )

    def show(name: str, cost: Cost) -> None:
        ratio = cost.seconds / reference.seconds
        print(f"{name:50}{cost.seconds:9.1f}{ratio:8.1f}{cost.gibibytes:10.2f}", flush=True)

    print(f"{'':50}{'seconds':>9}{'ratio':>8}{'peak GiB':>10}")
    show("Eigen/Dense and LLT", reference)
    for source in sorted((ROOT / "tests/packaging/light").glob("*.cpp")):
        header_only = cost_of([*flags, "-UBQUAD_COMPILED", *output, str(source)])
        show(f"tests/packaging/light/{source.name}, header-only", header_only)
        check_symbols(source, build / "timed.o")
        # Only the programs that use FFTW may need it to link.
        fftw = [] if "fftw3.h" in source.read_text() else ["-lfftw3_threads", "-lfftw3"]
        cost_of([*flags, str(build / "timed.o"), *fftw, "-o", str(build / "timed")])
        cost_of([str(build / "timed")])
    example = [*output, str(ROOT / "examples/library/quickstart.cpp")]
    show("The README's example, with bquad::compiled", cost_of([*flags, *example]))
    show("The same, header-only", cost_of([*flags, "-UBQUAD_COMPILED", *example]))
    make = ["cmake", "--build", str(build), "--parallel", str(os.cpu_count()), "--target"]
    show("The tests, as far as they were not built", cost_of([*make, "bquad-tests"]))
    # Only one unit includes each .ipp file, so this is as an edit to any of its own.
    for unit in sorted(build.glob("CMakeFiles/bquad_compiled.dir/bquad_units/*.o")):
        unit.unlink()
        name = unit.name.removesuffix(".cpp.o")
        show(f"The tests, after an edit in {name}", cost_of([*make, "bquad-tests"]))


if __name__ == "__main__":
    main()
