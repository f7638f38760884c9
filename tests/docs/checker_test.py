import sys
import tempfile
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "scripts"))
import check_docs  # noqa: E402


class Checker(unittest.TestCase):
    def test_finds_a_missing_page_and_a_missing_heading(self):
        with tempfile.TemporaryDirectory() as folder:
            page = Path(folder) / "a.md"
            page.write_text("# Who's here?\n[a](#whos-here) [b](a.md#gone) [c](b.md) [d](https://example.org/x)\n")
            self.assertEqual(list(check_docs.broken_links(page)),
                             ["the link a.md#gone is broken", "the link b.md is broken"])

    def test_finds_what_the_program_lacks(self):
        page = ("`--dirt 1`, `--dust`, `_Dirt` 1, `_dust`, `q3map_sun`, `q3map_moon 1`, `-fast -slow`\n"
                "```sh\nq3kiln build a --mud\ngodot --path a\n```\n")
        found = check_docs.unknown_names(page, {"--dirt"}, {"_dirt", "sun", "-fast"})
        self.assertEqual([fault.split()[-1] for fault in found], ["--mud", "--dust", "_dust", "q3map_moon", "-slow"])

    def test_finds_warnings_that_are_not_listed_and_those_that_are_gone(self):
        source = 'd.warn("the floor; it "\n  "is wet");\nd.warn(format("no roof {}", 1));\nd.warn(error.text());'
        self.assertEqual(list(check_docs.warning_faults('"it is wet", "too cold"', [source])),
                         ['no message says "too cold"', 'this warning is not listed: "no roof {}"'])


unittest.main()
