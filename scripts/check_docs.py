#!/usr/bin/env python3
"""Fails on a broken link in the manual, on a flag, key or directive that it names and the program lacks, and on a
warning that docs/warnings.md lacks.

Usage: scripts/check_docs.py PROGRAM
"""

import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

ROOT = Path(__file__).resolve().parent.parent
SOURCE_FOLDERS = ("apps", "bsp", "core", "export", "light", "fgd")

# What the manual names although q3kiln does not take it.
FOREIGN = set("""
    --lit --no-lit --content --background --python --save --eevee --walk --portable --bind-to --cpu-set --rankfile
    --build --install --prefix --variant
    _surflight_group _surflight_atten _bleed _dirtangle _dirtmode _dirt_off_radius _dirt_on_radius _minlight_mottle
    _sky_surface _lightcolorscale _fade _falloff _q3map2_version _ready _tile2
""".split())

STRING = r'"(?:[^"\\\n]|\\.)*"'
FENCE = re.compile(r"^ *```.*?^ *```", re.M | re.S)


def anchors(page: Path) -> set[str]:
    """As GitHub makes them from headings."""
    headings = re.findall(r"^#+ (.*)", FENCE.sub("", page.read_text()), re.M)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def broken_links(page: Path) -> Iterator[str]:
    for link in re.findall(r"\]\(([^)\s]+)\)", FENCE.sub("", page.read_text())):
        if re.match(r"\w+:", link):
            continue
        name, _, anchor = unquote(link).partition("#")
        target = page.parent / name if name else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            yield f"the link {link} is broken"


def code_of(text: str) -> list[str]:
    """A page's code spans, and the lines of its blocks that run q3kiln."""
    lines = re.findall(r"^ *q3kiln [^|#\n]*", "\n".join(FENCE.findall(text)), re.M)
    return lines + re.findall(r"`([^`]+)`", FENCE.sub("", text))


def unknown_names(text: str, flags: set[str], words: set[str]) -> Iterator[str]:
    """`words` are in lower case, as keys and directives ignore case."""
    for code in code_of(text):
        for flag in re.findall(r"(?<![\w-])--[a-z][\w-]*[a-z\d](?![\w…-])", code):
            if flag not in flags | FOREIGN:
                yield f"there is no flag {flag}"
        if re.match(r"\s*(q3kiln )?-[a-z]", code):
            for option in re.findall(r"(?<![\w-])-[a-zA-Z]\w+", code):
                if option.lower() not in words:
                    yield f"there is no option {option}"
        if key := re.match(r"(_[a-zA-Z]\w+|q3map_\w+)( |$)", code):
            name = key[1].lower()
            if key[1] not in FOREIGN and name not in words and name.removeprefix("q3map_") not in words:
                yield f"there is no key or directive {key[1]}"


def joined(source: str) -> str:
    """C++ with each run of neighbouring string literals as one."""
    return re.sub(r'"\s*\n\s*"', "", source)


def warnings_in(source: str) -> Iterator[str]:
    """The texts of each statement that warns. One that passes on an error's text has none."""
    for statement in re.findall(rf"\b(?:warn|warnings\.push_back)\((?:{STRING}|[^;\"])*", joined(source)):
        text = " ".join(re.findall(STRING, statement))
        if re.search(r"[a-z]+ [a-z]+", text):
            yield text


def warning_faults(page: str, sources: list[str]) -> Iterator[str]:
    """The page quotes words of each warning."""
    quotes = re.findall(r'"([^"]+)"', page)
    everything = joined("\n".join(sources))
    yield from (f'no message says "{quote}"' for quote in quotes if quote not in everything)
    for source in sources:
        for warning in warnings_in(source):
            if not any(quote in warning for quote in quotes):
                yield f"this warning is not listed: {warning}"


def main() -> None:
    def output(*arguments: str) -> str:
        return subprocess.run([sys.argv[1], *arguments], check=True, capture_output=True, text=True).stdout

    files = [file for folder in SOURCE_FOLDERS for file in (ROOT / folder).rglob("*")]
    sources = [file.read_text() for file in files if file.suffix in (".cpp", ".h", ".gd", ".in")]
    flags = set(re.findall(r"--[\w-]+", output("--help-all")))
    literals = " ".join(re.findall(STRING, "\n".join(sources)))
    words = set(re.findall(r"-?\w+", (output("reference", "markdown") + literals).lower()))

    warnings = (ROOT / "docs/warnings.md").read_text()
    faults = [f"docs/warnings.md: {fault}" for fault in warning_faults(warnings, sources)]
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("examples/*/*.md")]:
        found = [*broken_links(page), *unknown_names(page.read_text(), flags, words)]
        faults += [f"{page.relative_to(ROOT)}: {fault}" for fault in found]
    if faults:
        sys.exit("\n".join(faults))


if __name__ == "__main__":
    main()
