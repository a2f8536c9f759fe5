#!/usr/bin/env python3
"""Checks that each link in the pages of FOLDER and FOLDER/docs leads to a file, and to the heading that it names.

usage: check_links.py FOLDER
"""
import re
import sys
from pathlib import Path


def prose_of(page: Path) -> str:
    return re.sub(r"^```.*?^```", "", page.read_text(encoding="utf-8"), flags=re.M | re.S)


def anchors_of(page: Path) -> set[str]:
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def broken_links(page: Path) -> list[str]:
    broken = []
    for link in re.findall(r"\]\(([^):]+)\)", prose_of(page)):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        if not target.exists() or (anchor and anchor not in anchors_of(target)):
            broken.append(f"{page}: broken link to {link}")
    return broken


def main() -> int:
    top = Path(sys.argv[1])
    pages = sorted([*top.glob("*.md"), *top.glob("docs/*.md")])
    problems = [problem for page in pages for problem in broken_links(page)] if pages else [f"{top}: no pages"]
    for problem in problems:
        print(problem, file=sys.stderr)
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
