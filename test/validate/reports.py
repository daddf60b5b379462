# RUN: %python %s
"""The TSV, JUnit and HTML files, baselines, and runs that do not come to their end."""

import json
import os
import signal
import subprocess
import unittest
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

from harness import ENDLESS, Scratch, X, kernel, rows, write, write_case

REPORTS = ("--tsv=r.tsv", "--junit=out/r.xml", "--html=r.html", "--json=r.json")


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.attributes, self.texts = set(), set(), []
        self.feed(Path(path).read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes.update(name for name, _ in attributes)

    def handle_data(self, text):
        self.texts.append(text)


class Reports(Scratch):
    def test_the_table_of_the_boards(self):
        write_case("c/S/compared")
        write_case("c/S/wrong", expected=X + 1)
        write("c/S/bare.pto", kernel())
        write("c/S/invalid.pto", "nonsense")
        write("c/S/left.pto", kernel())
        write("c/S/malformed/case.json", "{")
        self.validate("c", "--skip=left", *REPORTS, status=1, totals=(2, 3, 1))
        lines = [line.split("\t") for line in Path("r.tsv").read_text().splitlines()]
        self.assertEqual(
            [[*line[:3], line[3].split(":")[0]] for line in lines],
            [
                ["testcase", "status", "stage", "info"],
                ["S/bare", "OK", "run", "validation=no-golden"],
                ["S/compared", "OK", "run", "validation=independent-golden"],
                ["S/invalid", "FAIL", "build", "exit=1 compile"],
                ["S/left", "SKIP", "gen", "named by --skip"],
                ["S/malformed", "FAIL", "gen", "exit=1 case"],
                ["S/wrong", "FAIL", "run", "exit=2 compare"],
            ],
        )
        suite = ElementTree.parse("out/r.xml").find("testsuite")
        self.assertEqual([suite.get(key) for key in ("tests", "failures", "errors", "skipped")], ["6", "3", "0", "1"])
        self.assertEqual([failure.get("type") for failure in suite.iter("failure")], ["compile", "case", "compare"])
        self.assertIn("OK 2 / FAIL 3 / SKIP 1", Page("r.html").texts)

    def test_names_and_messages_stay_text(self):
        shown = {
            "<img src=x onerror=alert(1)>": "<img src=x onerror=alert(1)>",
            "a&b]]>'{{rows}}{0}": "a&b]]>'{{rows}}{0}",
            '"quoted"': '"quoted"',
            "=1+1": "=1+1",
            "tab\tline\nescape\x1b[0m": "tab\\x09line\\x0aescape\\x1b[0m",
            "算子": "算子",
            os.fsdecode(b"latin\xe9\xef\xbf\xbf"): "latin\\xe9\\xef\\xbf\\xbf",
        }
        for name in shown:
            write(f"c/{name}.pto", b'"</pre><script>alert(1)</script>\x01\xff" nonsense')
        self.assertNotIn("\x1b", self.validate("c", *REPORTS, status=1, totals=(0, len(shown), 0)))

        table = rows("r.tsv")
        self.assertEqual([(row["status"], len(row)) for row in table.values()], [("FAIL", 4)] * len(shown))
        self.assertLessEqual({"\\x3d1+1", '\\x22quoted"', "算子"}, set(table))
        self.assertCountEqual(
            [case.get("name") for case in ElementTree.parse("out/r.xml").iter("testcase")], shown.values()
        )
        self.assertCountEqual(
            [case["name"] for case in json.loads(Path("r.json").read_bytes())["cases"]], shown.values()
        )
        page = Page("r.html")
        self.assertLessEqual(set(shown.values()), set(page.texts))
        self.assertTrue(any("<script>alert(1)</script>" in text for text in page.texts))
        self.assertFalse(page.tags & {"script", "img", "link"} or page.attributes & {"src", "href", "onerror"})
        self.assertIn("0 changed, 0 gone, 7 the same", self.validate("c", "--baseline=r.tsv"))

    def test_a_report_on_stdout_has_it_alone(self):
        write("c/k.pto", kernel(body='%one = arith.constant 1 : i32\n pto.print ins("said %d", %one : i32)'))
        done = subprocess.run(["pipewright", "validate", "c", "--json=-"], capture_output=True, text=True, check=True)
        self.assertIn("said 1", json.loads(done.stdout)["cases"][0]["details"])
        self.assertIn("OK 1 / FAIL 0 / SKIP 0", done.stderr)

    def test_no_report_replaces_an_input(self):
        write_case("c/k")
        write("c/other.pto", kernel())
        write("skips.txt", "")
        self.validate("c", "--tsv=base.tsv")
        Path("link").symlink_to("c/k/y.npy")
        for path in ("c/k/case.json", "c/k/kernel.pto", "c/k/x.npy", "link", "c/other.pto", "skips.txt", "base.tsv"):
            before = Path(path).read_bytes()
            words = ("c", "--filter=k", "--skip-list=skips.txt", "--baseline=base.tsv", f"--tsv={path}")
            self.assertIn("would replace the input", self.validate(*words, status=2))
            self.assertEqual(Path(path).read_bytes(), before)
        self.assertIn("two outputs", self.validate("c", "--tsv=r", "--html=./r", status=2))
        self.assertNotIn("OK", self.validate("c", "--junit=skips.txt/r.xml", status=2))

    def interrupt(self, number):
        write("c/a.pto", kernel())
        write("c/b.pto", "nonsense")
        write("c/c.pto", kernel(body=ENDLESS))
        write("out/r.xml", "from an earlier run")
        command = ["pipewright", "validate", "c", "-j1", "--step-limit=0", *REPORTS]
        listen = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, preexec_fn=listen) as process:
            process.stdout.readline()
            process.stdout.readline()
            process.send_signal(number)
            printed = process.stdout.read()
        self.assertEqual(process.returncode, -number)
        self.assertEqual({name: row["status"] for name, row in rows("r.tsv").items()}, {"a": "OK", "b": "FAIL"})
        self.assertEqual(ElementTree.parse("out/r.xml").getroot().get("errors"), "1")
        return printed

    def test_an_interrupted_run_keeps_its_rows(self):
        for number in (signal.SIGINT, signal.SIGTERM):
            self.assertIn("1 of 3 cases did not finish", self.interrupt(number))
            self.assertIn("OK 1 / FAIL 1 / SKIP 0", Page("r.html").texts)

    def test_a_killed_run_keeps_its_rows(self):
        self.interrupt(signal.SIGKILL)


class Baselines(Scratch):
    def test_shows_only_what_changed(self):
        for name in ("steady", "breaks", "loses", "goes"):
            write_case(f"c/{name}")
        for name in ("known", "mended", "worsens"):
            write_case(f"c/{name}", expected=X + 1)
        self.validate("c", "--tsv=base.tsv", status=1)
        self.assertIn("with 3 known failures", self.validate("c", "--baseline=base.tsv", totals=(4, 3, 0)))

        write_case("c/breaks", expected=X + 1)
        write_case("c/loses", args=[])
        Path("c/goes").rename("c/comes")
        write_case("c/mended")
        write_case("c/worsens", x=X[:1])
        printed = self.validate("c", "--baseline=base.tsv", status=1, totals=(4, 3, 0))
        changes = {"breaks": "was OK", "loses": "had an expected output", "comes": "new", "mended": "was FAIL"}
        for name, change in {**changes, "worsens": "failed at compare"}.items():
            self.assertRegex(printed, rf"(?m)^\w+ +{name} .*\({change}\)$")
        self.assertIn("GONE  goes", printed)
        self.assertNotRegex(printed, "steady| known  ")
        self.assertIn("0 changed, 1 gone", self.validate("c", "--baseline=base.tsv", "--filter=steady"))

    def test_tables_from_shards_boards_and_spreadsheets(self):
        write_case("c/S/good")
        write_case("c/S/wrong", expected=X + 1)
        header = "testcase\tstatus\tstage\tinfo\n"
        good, wrong = "S/good\tOK\trun\tvalidation=independent-golden\n", "S/wrong\tFAIL\trun\texit=2\n"
        sheet = '\ufeffMonday\r\n"Status"\t"Testcase"\r\n\t\r\n"ok"\t"S/good"\r\nFAIL\tS/wrong'
        for text in (header + good + wrong, header + good + header + wrong, sheet):
            write("base.tsv", text)
            self.assertIn("0 changed, 0 gone, 2 the same", self.validate("c", "--baseline=base.tsv"))
        for text, message in [
            ("", "no line names the columns"),
            (header.replace("\t", ","), "with a tab between"),
            (header + "S/good\tPASSED\n", "base.tsv:2: error: expected the status OK, FAIL or SKIP"),
            (header + good + good.replace("OK", "FAIL"), "base.tsv:3: error: 'S/good' is FAIL here, but OK"),
        ]:
            write("base.tsv", text)
            self.assertIn(message, self.validate("c", "--baseline=base.tsv", status=2))


unittest.main()
