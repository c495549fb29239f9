"""The corpus, against its labels and against what each log was made to show."""
import json

from harness import CORPUS, Case


class Corpus(Case):
    def setUp(self):
        super().setUp()
        self.done = self.cutriage("index", CORPUS, "--strict")

    def test_labels_are_not_read(self):
        self.assertEqual(self.value("SELECT count(*) FROM files WHERE path LIKE '%labels%'"), 0)

    def test_threads_agree_with_their_labels(self):
        found = {int(record): rest for record, *rest in self.rows(
            "SELECT record, url, status, cause, confidence FROM failures f"
            " JOIN documents d ON d.id = document_id WHERE is_primary AND record IS NOT NULL")}
        lines = (CORPUS / "labels.jsonl").read_text(encoding="utf-8").splitlines()
        confirmed = 0
        labels = [json.loads(line) for line in lines]
        # The one that is missed misspells its status, and names it only in the title.
        self.assertEqual([label["id"] for label in labels if label["id"] not in found], [1044])
        for label in (label for label in labels if label["id"] in found):
            with self.subTest(thread=label["id"]):
                url, status, cause, confidence = found[label["id"]]
                self.assertEqual(status, label["status"])
                self.assertEqual(url, label["source"] if "://" in label["source"] else None)
                if confidence == "confirmed":
                    self.assertIn(cause, label["causes"])
                    confirmed += 1
        self.assertGreaterEqual(confirmed, 28)

    def test_real_programs_get_their_causes(self):
        found = self.primaries("error, cause, occurrences")
        del found["threads.jsonl"]
        self.assertEqual(found, {
            "cudnn-api-log.log": (None, "bad-shape", 1),
            "ipython-embedding.log": ("IndexError", "bad-index", 1),
            "onnxruntime-wrong-channels.log": ("Fail", "program-error", 1),
            "pytorch-bad-label.log": ("IndexError", "bad-index", 1),
            "pytorch-host-memory.log": ("RuntimeError", "host-memory", 1),
            "pytorch-interrupted.log": ("KeyboardInterrupt", "interrupted", 1),
            "pytorch-loader-worker.log": ("FileNotFoundError", "program-error", 1),
            "pytorch-no-driver.log": ("RuntimeError", "driver", 1),
            "pytorch-segfault.log": (None, "unknown", 1),
            "pytorch-wrong-channels.log": ("RuntimeError", "bad-shape", 1),
            "torchrun-bad-label.log": ("IndexError", "bad-index", 2)})
        clusters = self.primaries("cluster_id")
        self.assertEqual(clusters["torchrun-bad-label.log"], clusters["pytorch-bad-label.log"])
        self.assertEqual(self.rows("SELECT outcome FROM files WHERE path LIKE '%interrupted.log'"
                                   " OR path LIKE '%healthy.log' ORDER BY path"),
                         [("no-failure",), ("stopped",)])

    def test_the_tables_agree_with_each_other(self):
        for problem in [
                "documents d WHERE 1 != (SELECT sum(is_primary) FROM failures"
                " WHERE document_id = d.id)",
                "failures f WHERE cause IS NOT (SELECT cause FROM candidates"
                " WHERE failure_id = f.id AND rank = 1)",
                "failures f WHERE cause != 'unknown' AND NOT EXISTS (SELECT 1 FROM evidence e"
                " WHERE failure_id = f.id AND e.cause = f.cause)",
                "failures WHERE cause NOT IN (SELECT id FROM causes)",
                "clusters c WHERE failure_count != (SELECT count(*) FROM failures"
                " WHERE cluster_id = c.id)"]:
            self.assertEqual(self.value(f"SELECT count(*) FROM {problem}"), 0, problem)

    def test_first_screen_fits(self):
        lines = self.done.stdout.splitlines()
        self.assertIn("with failures", lines[0])
        self.assertLessEqual(len(lines), 30)
        self.assertLessEqual(max(map(len, lines)), 80)

    def test_thread_count_does_not_change_the_rows(self):
        for jobs in ("1", "8"):
            self.cutriage("index", CORPUS, "-j", jobs, "--db", f"{jobs}.db")
            self.assertEqual(self.snapshot(self.folder / f"{jobs}.db"), self.snapshot())

    def test_a_second_run_adds_nothing(self):
        before = self.snapshot()
        done = self.cutriage("index", CORPUS, CORPUS / "logs")
        self.assertIn("0 files read", done.stderr)
        self.assertEqual(self.snapshot(), before)
