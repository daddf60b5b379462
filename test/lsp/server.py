# RUN: %python %s
import subprocess
import unittest
from pathlib import Path

from editor import URI, Editor, range_of

TESTS = Path(__file__).resolve().parent.parent
SOFTMAX = (TESTS.parent / "examples/softmax.pto").read_text()
ZERO_TRIP = (TESTS / "run/faulty/race_on_zero_trip.pto").read_text()
ERROR, WARNING, INFORMATION = 1, 2, 3

A5_ONLY = """
!tile = !pto.tile_buf<vec, 8x64xbf16>
func.func @f() {
  %t = pto.alloc_tile : !tile
  pto.tadd ins(%t, %t : !tile, !tile) outs(%t : !tile)
  return
}
"""
OLDER = """
!tile = !pto.tile_buf<vec, 16x64xf32>
func.func @f(%row: index) {
  // ------------ MLIR's tools split a file at such a comment.
  %t = pto.alloc_tile : !tile
  %half = pto.subset %t[%row, %row] sizes [8, 64] : !tile
  return
}
"""


def summary(diagnostics):
    return [(each["severity"], each["code"]) for each in diagnostics]


def change(version, text):
    document = {"uri": URI, "version": version}
    return {
        "method": "textDocument/didChange",
        "params": {"textDocument": document, "contentChanges": [{"text": text}]},
    }


class Session(unittest.TestCase):
    def setUp(self):
        self.editor = self.enterContext(Editor("--stdio"))


class Diagnostics(Session):
    def test_the_examples_have_none(self):
        for path in (TESTS.parent / "examples").glob("*.pto"):
            self.assertEqual(self.editor.open(path.read_text(), path.as_uri()), [])

    def test_an_error_marks_its_token_and_goes_when_it_is_mended(self):
        [error] = self.editor.open(text := SOFTMAX.replace("pto.texp ", "pto.texpp "))
        self.assertEqual((error["severity"], error["range"]), (ERROR, range_of(text, "pto.texpp")))
        self.assertIn("the nearest known one is 'pto.texp'", error["message"])
        self.editor.send(change(2, SOFTMAX))
        self.assertEqual(self.editor.receive()["params"], {"uri": URI, "version": 2, "diagnostics": []})

    def test_changes_that_arrive_together_are_compiled_once(self):
        self.editor.open(SOFTMAX)
        self.editor.send(change(2, "f"), change(3, "fu"), change(4, "fun"))
        self.assertEqual(self.editor.receive()["params"]["version"], 4)

    def test_closing_clears_them(self):
        self.assertEqual(summary(self.editor.open("fun")), [(ERROR, "compile")])
        self.editor.notify("textDocument/didClose", {"textDocument": {"uri": URI}})
        self.assertEqual(self.editor.receive()["params"]["diagnostics"], [])

    def test_the_planner_has_its_say(self):
        [error] = self.editor.open(
            SOFTMAX.replace("8x256", "256x256").replace("8x1x", "256x1x").replace(" 8 :", " 256 :")
        )
        self.assertEqual(error["severity"], ERROR)
        self.assertRegex(error["message"], "overflow|fit|bytes")

    def test_a_race_in_sync_by_hand_is_a_warning_with_both_ends(self):
        race = self.editor.open(ZERO_TRIP)[0]
        self.assertEqual(summary([race]), [(WARNING, "race")])
        self.assertEqual(race["range"], range_of(ZERO_TRIP, "pto.tmuls"))
        self.assertEqual(race["relatedInformation"][0]["location"]["range"], range_of(ZERO_TRIP, "pto.tload"))

    def test_older_spellings_only_warn(self):
        self.assertEqual(summary(self.editor.open(OLDER)), [(WARNING, "compile")])

    def test_one_chip_is_enough_unless_a_chip_is_named(self):
        self.assertEqual(summary(self.editor.open(A5_ONLY)), [(INFORMATION, "compile")])
        named = A5_ONLY.replace("func.func", 'module attributes {pto.target_arch = "a3"} { func.func') + "}"
        self.assertEqual(summary(self.editor.open(named)), [(ERROR, "compile")])
        for arch, expected in [("a3", [(ERROR, "compile")]), ("a5", [])]:
            with Editor(f"--pto-arch={arch}") as editor:
                self.assertEqual(summary(editor.open(A5_ONLY)), expected)

    def test_columns_are_in_utf16(self):
        text = 'func.func @f(%a: index) attributes {note = "核😀"} { %b = arith.addi %a, %oops : index\r\n return }'
        self.assertEqual(self.editor.open(text)[0]["range"], range_of(text, "%oops"))
        self.editor.open(text := text.replace("%oops", "%a").replace("return", "arith.addi %b, %b : index return"))
        self.assertEqual(self.editor.ask("definition", "%b,")[0]["range"], range_of(text, "%b"))

    def test_text_that_crashes_mlirs_parser_is_an_error(self):
        for text in ["module attributes {a = array<index: 1>} {}", "module attributes {a = " + "[" * 100_000, "a\0"]:
            self.assertEqual(summary(self.editor.open(text)), [(ERROR, "compile")])
            self.assertEqual(self.editor.ask("completion", text, len(text))["items"], [])
            self.assertEqual(self.editor.ask("definition", text), [])


class Navigation(Session):
    def test_definition_and_uses(self):
        self.editor.open(SOFTMAX)
        definition = {"uri": URI, "range": range_of(SOFTMAX, "%max =", 4)}
        self.assertEqual(self.editor.ask("definition", "%max : !tile"), [definition])
        uses = [{"uri": URI, "range": range_of(SOFTMAX, use, 4)} for use in ("%max : !column", "%max : !tile")]
        for with_definition, expected in [(False, uses), (True, [definition, *uses])]:
            found = self.editor.ask("references", "%max =", context={"includeDeclaration": with_definition})
            self.assertCountEqual(found, expected)

    def test_it_needs_only_text_that_parses(self):
        for text in [OLDER, A5_ONLY, A5_ONLY.replace("vec", "left")]:
            self.editor.open(text)
            self.assertEqual(
                self.editor.ask("definition", "%t[" if text == OLDER else "%t,")[0]["range"], range_of(text, "%t")
            )

    def test_hover(self):
        self.editor.open(SOFTMAX)
        self.assertIn("8x1xf32", self.editor.ask("hover", "%max : !tile")["contents"]["value"])
        self.assertIsNone(self.editor.ask("hover", "Softmax"))
        self.editor.open(text := "func.func @f() {\n  pto.tadd ins(")
        hover = self.editor.ask("hover", "tadd")
        self.assertEqual(hover["range"], range_of(text, "pto.tadd"))
        for fact in ["dst = src0 + src1", "`src1`: read, in vec", "`dst`: written", "Types on a5:"]:
            self.assertIn(fact, hover["contents"]["value"])

    def test_outline(self):
        self.editor.open(SOFTMAX)
        symbols = self.editor.request("textDocument/documentSymbol", {"textDocument": {"uri": URI}})
        self.assertEqual([symbol["name"] for symbol in symbols], ["softmax"])

    def test_completion(self):
        self.editor.open(SOFTMAX.replace("pto.texp ins(%work : !tile) outs(%work : !tile)", "pto. // here"))
        ops = {item["label"]: item for item in self.editor.ask("completion", " // here")["items"]}
        self.assertEqual(ops["tadd"]["detail"], "dst = src0 + src1")
        self.assertIn("alloc_tile", ops)
        self.editor.open(SOFTMAX.replace("pto.texp ins(%work", "pto.texp ins(% // here"))
        self.assertIn("%work", [item["label"] for item in self.editor.ask("completion", " // here")["items"]])

    def test_completion_after_an_error_logs_nothing(self):
        self.editor.open("func.func @f( {\n pto. // here")
        self.assertEqual(self.editor.ask("completion", " // here")["items"], [])

    def test_places_that_do_not_exist(self):
        self.editor.open(SOFTMAX)
        for uri, line, character in [(URI, 999, 0), (URI, 12, 999), (URI, -5, -5), ("file:///closed.pto", 0, 0)]:
            place = {"textDocument": {"uri": uri}, "position": {"line": line, "character": character}}
            self.assertEqual(self.editor.request("textDocument/definition", place), [])
            self.assertIsNone(self.editor.request("textDocument/hover", place))
            self.assertEqual(self.editor.request("textDocument/completion", place)["items"], [])


class Command(unittest.TestCase):
    def test_exit_statuses(self):
        for words, status in [([], 1), (["kernel.pto"], 2), (["--pto-arch=a9"], 2)]:
            done = subprocess.run(["pipewright", "lsp", *words], input=b"", capture_output=True)
            self.assertEqual((done.returncode, done.stdout), (status, b""))


unittest.main()
