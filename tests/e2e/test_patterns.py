"""A site's own rules."""
from harness import CORPUS, Case

RULE = """[failure licence]
title = Licence server is down
group = kind
cause = communication
match = {}
yes = LM-0042
no = LM-ok
"""


class Patterns(Case):
    def test_shipped_rules_pass(self):
        self.assertRegex(self.cutriage("patterns", "check").stdout, r"\d+ examples, 0 wrong")

    def test_a_new_rule_applies_to_files_already_read(self):
        self.index({"a": "step\nLM-0042\n"})
        self.assertEqual(self.primaries("line"), {})
        for pattern in (r"LM-\d+", r"[A-Z]{2}.\d{4}"):
            self.write("site/a.rules", "\ufeff" + RULE.format(pattern).replace("\n", "\r\n"))
            self.index({}, "--patterns", "site")
            self.assertEqual(self.primaries("line, cause"), {"a": (2, "communication")})

    def test_reading_every_line_changes_no_result(self):
        self.write("site/a.rules", RULE.format(r"^[L][M].\d{4}$"))
        self.assertIn("every line", self.cutriage("patterns", "check", "--patterns", "site").stderr)
        self.cutriage("index", CORPUS)
        self.cutriage("index", CORPUS, "--patterns", "site", "--db", "all.db")
        self.assertEqual({**self.snapshot(), "files": None},
                         {**self.snapshot(self.folder / "all.db"), "files": None})

    def test_a_failing_example_is_named(self):
        for pattern, problem in (("LM-9", ":6: 'licence' does not match"),
                                 ("LM-", ":7: 'licence' matches")):
            self.write("site/a.rules", RULE.format(pattern))
            done = self.cutriage("patterns", "check", "--patterns", "site", status=1)
            self.assertIn(problem, done.stdout)

    def test_a_broken_rule_is_refused_with_its_line(self):
        good = RULE.format("LM-0")
        for text, problem in ((RULE.format("(LM"), ":5: bad pattern"),
                              (good.replace("= kind", "= all"), ":3: 'group' takes kind|"),
                              (good.replace("communication", "x"), ":1: unknown cause 'x'"),
                              (good.replace("no =", "#"), ":1: rule 'licence' needs a 'no'"),
                              (good + "colour = red", ":8: a rule of kind 'failure' has no"),
                              (good + good, ":8: 'licence' is already defined"),
                              ("[thing x]", ":1: unknown kind"), ("a = b", ":1: expected")):
            self.write("site/a.rules", text)
            done = self.cutriage("index", "site", "--patterns", "site", status=1)
            self.assertIn("site/a.rules" + problem, done.stderr)
