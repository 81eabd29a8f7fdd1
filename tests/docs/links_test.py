"""What the manual points at exists: pages, headings, files of the repository and options."""
import os
import re
import unittest

from manual import PAGES, ROOT, prose, read_page
from toolchains import succeed

PROSE = {page: prose(read_page(page)) for page in PAGES}


def links(page):
    """Each link's file and anchor."""
    for link in re.findall(r"\]\(([^)]*)\)", re.sub(r"`[^`]*`", "code", PROSE[page])):
        if not link.startswith("https://"):
            name, _, anchor = link.partition("#")
            yield ((ROOT / page).parent / name).resolve() if name else ROOT / page, anchor


def anchors(path):
    """As code hosts make them from headings."""
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
            for heading in re.findall(r"^#+ (.+)", prose(path.read_text()), re.M)]


class Links(unittest.TestCase):
    def test_each_link_leads_to_a_file_and_a_heading(self):
        for page in PAGES:
            for path, anchor in links(page):
                with self.subTest(f"{page} links to {path}#{anchor}"):
                    self.assertTrue(path.exists())
                    if anchor:
                        self.assertIn(anchor, anchors(path))

    def test_the_readme_lists_every_page(self):
        self.assertEqual(set(ROOT.glob("docs/*.md")) - {path for path, _ in links("README.md")},
                         set())

    def test_each_named_file_of_the_repository_exists(self):
        layers = "|".join(path.name for path in (ROOT / "src").iterdir())
        for page, text in PROSE.items():
            names = re.findall(r"`((?:tests|tools|bench|examples|packaging)/[^` ]*)`", text)
            names += [f"src/{name}" for name in
                      re.findall(rf"`(?:src/)?((?:{layers})/[^` ]*)`", text)]
            for name in names:
                with self.subTest(f"{page} names {name}"):
                    self.assertTrue(list(ROOT.glob(re.sub("NAME|TARGET|PAGE", "*", name))))

    def test_each_option_of_each_command_is_in_the_manual(self):
        manual = "".join(map(read_page, PAGES))
        inlay = os.environ["INLAY"]
        for command in re.findall(r"^  ([a-z]+) ", succeed(inlay, "--help"), re.M):
            for option in re.findall(r"^  (--\w[\w-]*)", succeed(inlay, command, "--help"), re.M):
                self.assertTrue(re.search(rf"{option}(?![\w-])", manual), option)


if __name__ == "__main__":
    unittest.main()
