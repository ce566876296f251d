"""How near each sum's innermost loop could come to a card's double-precision peak.

Usage: ceiling.py CUBIN, with cuobjdump, nvdisasm and c++filt on the PATH.

The peak is one fused multiply-add, of two operations, in every slot for double precision. A
data-centre card issues two instructions of any kind in the time of one such slot.
"""

import re
import subprocess
import sys
from collections import Counter

OPERATIONS = {"DFMA": 2, "DADD": 1, "DMUL": 1, "DSETP": 0, "DMNMX": 0}
INSTRUCTION = re.compile(r"/\*([0-9a-f]{4,})\*/\s+(?:@!?U?P\d\s+)?([A-Z0-9_]+)([^;]*);")


def output_of(*command: str) -> str:
    return subprocess.check_output(command, text=True)


def busiest_loop(listing: str) -> Counter[str]:
    """Every instruction is counted, even one that a branch mostly skips."""
    code = [(int(at, 16), name, rest) for at, name, rest in INSTRUCTION.findall(listing)]
    loops = []
    for at, name, rest in code:
        target = re.search(r"0x([0-9a-f]+)\s*$", rest)
        if name == "BRA" and target and (start := int(target[1], 16)) < at:
            loops.append(Counter(each for place, each, _ in code if start <= place <= at))
    return max(loops, key=lambda loop: loop["DFMA"])


def main() -> None:
    usage = output_of("cuobjdump", "--dump-resource-usage", sys.argv[1])
    resources = re.findall(r"Function (\w+):\s+REG:(\d+) STACK:(\d+)", usage)
    listings = output_of("cuobjdump", "--dump-sass", sys.argv[1]).split("Function : ")
    lines = []
    for symbol, registers, stack in resources:
        name = re.sub(r"bquad::detail::|gpu::| ", "", output_of("c++filt", symbol))
        if task := re.search(r"run_grid<(Sum(Kernel|Cosines).*?Dimension<[1-9])l>", name):
            loop = busiest_loop(next(each for each in listings if each.startswith(symbol)))
            slots = max(sum(loop[each] for each in OPERATIONS), loop.total() / 2)
            operations = sum(loop[each] * count for each, count in OPERATIONS.items())
            share = operations / (2 * slots)
            lines.append(f"{task[1] + '>':50}{registers:>10}{stack:>7}{operations:12}{share:9.0%}")
    print(f"{'':50}{'registers':>10}{'stack':>7}{'operations':>12}{'ceiling':>9}")
    print(*sorted(lines), sep="\n")
    print("The greatest stack of any kernel, in bytes:", max(int(each[2]) for each in resources))


if __name__ == "__main__":
    main()
