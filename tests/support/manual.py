"""Reads the manual's pages: their fenced blocks, and the comments that say how each is tested."""
import re
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
PAGES = sorted(str(path.relative_to(ROOT)) for pattern in ("*.md", "docs/*.md", "examples/*/*.md")
               for path in ROOT.glob(pattern))

COMMENT = r"<!-- (?P<marker>[^:\n]+): (?P<argument>.+) -->\n"
FENCE = r"```(?P<language>\w*)\n(?P<text>(?:.*\n)*?)```$"
STEP = re.compile(rf"^(?=<!--|```)(?:{COMMENT})?(?:{FENCE})?", re.M)


class Step(NamedTuple):
    """A fenced block, a comment, or a comment and the block beneath it. What it lacks is empty."""
    line: int
    marker: str
    argument: str
    language: str
    text: str


def read_page(page: str) -> str:
    return (ROOT / page).read_text()


def prose(text: str) -> str:
    """A page without its steps."""
    return STEP.sub("", text)


def steps(text: str) -> list[Step]:
    stray = re.search(r"^.*(```|~~~|<!--).*|(?<=\n\n) {4}.*", prose(text), re.M)
    assert not stray, f"this is not a plain fence or a comment of one line: {stray[0]}"
    return [Step(text.count("\n", 0, match.start()) + 1, *match.groups(""))
            for match in STEP.finditer(text)]


def example(page: str, word: str) -> str:
    """The one block of a page that holds the word."""
    [text] = [step.text for step in steps(read_page(page)) if word in step.text]
    return text
