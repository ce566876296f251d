"""Usage: markup.py FILE. Checks a plot or a report, both of which are written as XML."""

import re
import sys
from pathlib import Path
from xml.etree import ElementTree


def check(text: str) -> None:
    elements = list(ElementTree.fromstring(text).iter())
    names = [each.attrib["id"] for each in elements if "id" in each.attrib]
    assert len(set(names)) == len(names), f"two elements share a name: {names}"
    for element in elements:
        for key, value in element.items():
            if key == "clip-path":
                assert value[len("url(#") : -1] in names, f"{value} refers to nothing"
            elif key != "aria-label":
                assert not re.search(r"\b(nan|inf)\b", value), f"{key} is {value}"


if __name__ == "__main__":
    check(Path(sys.argv[1]).read_text(encoding="utf-8"))
