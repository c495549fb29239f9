AM_CPPFLAGS = -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -I$(top_srcdir)/src $(DEPS_CFLAGS) $(HS_CFLAGS)
BASE_CFLAGS = -std=c11 -pthread -Wall -Wextra
AM_CFLAGS = $(BASE_CFLAGS) $(WARNING_CFLAGS)

# Within a kind of rule, the order of these files is the order in which rules are tried.
PATTERNS = \
	patterns/causes.rules patterns/checks.rules patterns/convolutions.rules \
	patterns/cues.rules patterns/environment.rules patterns/evidence.rules \
	patterns/failures-cudnn.rules patterns/failures-gpu.rules patterns/failures-job.rules \
	patterns/hardware.rules patterns/inferences.rules patterns/masks.rules \
	patterns/noise.rules patterns/pages.rules patterns/places.rules patterns/prefixes.rules \
	patterns/priors.rules patterns/profiles.rules patterns/prose.rules patterns/secrets.rules \
	patterns/stacks.rules patterns/statuses.rules patterns/topics.rules \
	patterns/verdicts.rules

shipped_patterns.c: $(PATTERNS) scripts/embed-patterns Makefile
	$(AM_V_GEN)(cd $(srcdir) && $(SHELL) scripts/embed-patterns $(PATTERNS)) >$@.tmp && mv $@.tmp $@

PAGE_ASSETS = src/report/page.css src/report/page.js
page_assets.c: $(PAGE_ASSETS) scripts/embed-page
	$(AM_V_GEN)(cd $(srcdir) && $(SHELL) scripts/embed-page $(PAGE_ASSETS)) >$@.tmp && mv $@.tmp $@
CLEANFILES = shipped_patterns.c page_assets.c

noinst_LIBRARIES = libcutriage.a
nodist_libcutriage_a_SOURCES = shipped_patterns.c page_assets.c
libcutriage_a_SOURCES = \
	src/base/alloc.c src/base/alloc.h src/base/arena.c src/base/arena.h src/base/conv.c \
	src/base/conv.h src/base/error.c src/base/error.h src/base/id.c src/base/id.h \
	src/base/interrupt.c src/base/interrupt.h src/base/span.c src/base/span.h \
	src/base/strbuf.c src/base/strbuf.h src/base/text.c src/base/text.h src/base/timestamp.c \
	src/base/bits.h src/base/lanes.h src/base/timestamp.h src/base/version.c src/base/version.h
libcutriage_a_SOURCES += \
	src/rules/byte_set.c src/rules/byte_set.h src/rules/check.c src/rules/check.h \
	src/rules/compile.c src/rules/compile.h src/rules/facts.c src/rules/facts.h \
	src/rules/followers.c src/rules/followers.h src/rules/kinds.c src/rules/kinds.h \
	src/rules/literal.c src/rules/literal.h src/rules/matcher.c src/rules/matcher.h \
	src/rules/needs.c src/rules/needs.h src/rules/parse.c src/rules/parse.h \
	src/rules/prefilter.c src/rules/prefilter.h src/rules/prior.c src/rules/prior.h \
	src/rules/rarity.c src/rules/rarity.h src/rules/rule.c src/rules/rule.h \
	src/rules/ruleset.c src/rules/ruleset.h src/rules/search.h src/rules/search_portable.c \
	src/rules/shipped.h src/rules/shorts.c src/rules/shorts.h src/rules/sieve.c \
	src/rules/sieve.h src/rules/syntax.c src/rules/syntax.h src/rules/table.c \
	src/rules/table.h src/rules/warmup.c src/rules/warmup.h
libcutriage_a_SOURCES += \
	src/source/bytes.c src/source/bytes.h src/source/codec.c src/source/codec.h \
	src/source/encoding.c src/source/encoding.h src/source/source.c src/source/source.h \
	src/source/unpack.c src/source/unpack.h src/source/walk.c src/source/walk.h
libcutriage_a_SOURCES += \
	src/format/captured.c src/format/cri.c src/format/csv.c src/format/csv.h \
	src/format/discourse.c src/format/format.c src/format/format.h src/format/github.c \
	src/format/html.c src/format/html.h src/format/html_page.c src/format/html_token.c \
	src/format/html_token.h src/format/identity.c src/format/identity.h src/format/json.c \
	src/format/json_message.c src/format/json_message.h src/format/json_records.c \
	src/format/json_records.h src/format/json_shapes.h src/format/kaggle.c src/format/log.c \
	src/format/log_writer.c src/format/log_writer.h src/format/markdown.c \
	src/format/markdown.h src/format/meta_kaggle.c src/format/notebook.c src/format/sink.c \
	src/format/sink.h src/format/stack_api.c src/format/stack_xml.c src/format/text_page.c \
	src/format/text_page.h src/format/xml_rows.c src/format/xml_rows.h
libcutriage_a_SOURCES += \
	src/extract/conv_dump.c src/extract/conv_dump.h src/extract/conv_parts.c \
	src/extract/conv_parts.h src/extract/document.c src/extract/document.h src/extract/draft.c \
	src/extract/draft.h src/extract/echo.c src/extract/echo.h src/extract/environment.c \
	src/extract/environment.h src/extract/extract.c src/extract/extract.h \
	src/extract/failure.c src/extract/failure.h src/extract/line.c src/extract/line.h \
	src/extract/glance.c src/extract/glance.h \
	src/extract/place.c src/extract/place.h src/extract/preamble.c src/extract/preamble.h \
	src/extract/primary.c src/extract/primary.h src/extract/report_line.c \
	src/extract/report_line.h src/extract/secret.c src/extract/secret.h src/extract/tracker.c \
	src/extract/tracker.h
libcutriage_a_SOURCES += \
	src/cluster/signature.c src/cluster/signature.h
libcutriage_a_SOURCES += \
	src/diagnose/clause.c src/diagnose/clause.h src/diagnose/diagnose.c \
	src/diagnose/diagnose.h src/diagnose/diagnosis.c src/diagnose/diagnosis.h \
	src/diagnose/discussion.c src/diagnose/discussion.h src/diagnose/inference.c \
	src/diagnose/inference.h src/diagnose/turn.c src/diagnose/turn.h src/diagnose/verdict.c \
	src/diagnose/verdict.h
libcutriage_a_SOURCES += \
	src/store/arrivals.c src/store/arrivals.h src/store/failures.c src/store/failures.h \
	src/store/fields.c src/store/fields.h src/store/files.c src/store/files.h \
	src/store/guesses.c src/store/guesses.h src/store/knowledge.c src/store/knowledge.h \
	src/store/labels.c src/store/labels.h src/store/locks.c src/store/locks.h \
	src/store/merge.c src/store/merge.h src/store/migrate.c src/store/migrate.h \
	src/store/narrow.c src/store/narrow.h src/store/passages.c src/store/passages.h \
	src/store/replays.c src/store/replays.h src/store/rows.c src/store/rows.h \
	src/store/schema.c src/store/settle.c src/store/settle.h src/store/shards.c \
	src/store/shards.h src/store/spool.c src/store/spool.h src/store/store.c src/store/store.h \
	src/store/user_sql.c src/store/user_sql.h
libcutriage_a_SOURCES += \
	src/index/analyse.c src/index/analyse.h src/index/crew.c src/index/crew.h \
	src/index/fields.c src/index/fields.h src/index/gather.c src/index/gather.h \
	src/index/index.c src/index/index.h src/index/pipeline.c src/index/pipeline.h \
	src/index/progress.c src/index/progress.h src/index/prune.c src/index/prune.h \
	src/index/queue.c src/index/queue.h src/index/reader.c src/index/reader.h \
	src/index/relabel.c src/index/relabel.h
libcutriage_a_SOURCES += \
	src/replay/child.c src/replay/child.h src/replay/experiment.c src/replay/experiment.h \
	src/replay/library.c src/replay/library.h src/replay/replay.c src/replay/replay.h \
	src/replay/series.c src/replay/series.h src/replay/target.c src/replay/target.h \
	src/replay/worker.c src/replay/worker.h
libcutriage_a_SOURCES += \
	src/report/advice.c src/report/advice.h src/report/csv.c src/report/explanation.c \
	src/report/explanation.h src/report/first_screen.c src/report/first_screen.h \
	src/report/fleet.c src/report/fleet.h src/report/json.c src/report/json_out.c \
	src/report/json_out.h src/report/markdown.c src/report/model.c src/report/model.h \
	src/report/phrases.c src/report/phrases.h src/report/redact.c src/report/redact.h \
	src/report/report.c src/report/report.h src/report/repro.c src/report/repro.h \
	src/report/result_set.c src/report/result_set.h src/report/search.c src/report/search.h \
	src/report/terminal.c src/report/terminal.h src/report/trace.c src/report/trace.h
libcutriage_a_SOURCES += \
	src/report/html.c src/report/html_assets.h src/report/html_charts.c src/report/html_grid.c \
	src/report/html_out.c src/report/html_out.h src/report/html_problem.c \
	src/report/html_sections.h src/report/html_summary.c src/report/html_table.c \
	src/report/overview.c src/report/overview.h
if HAVE_HS
libcutriage_a_SOURCES += src/rules/search_hs.c
endif

bin_PROGRAMS = cutriage
cutriage_SOURCES = \
	src/cli/clusters.c src/cli/command.c src/cli/command.h src/cli/explain.c src/cli/filters.c \
	src/cli/filters.h src/cli/index.c src/cli/label.c src/cli/main.c src/cli/merge.c \
	src/cli/one_input.c src/cli/one_input.h src/cli/patterns.c src/cli/query.c \
	src/cli/replay.c src/cli/report.c src/cli/repro.c src/cli/search.c src/cli/show.c
cutriage_LDADD = libcutriage.a $(DEPS_LIBS) $(HS_LIBS)
cutriage_SOURCES += \
	src/cli/commands.c src/cli/commands.h src/cli/completion.c src/cli/completion.h \
	src/cli/help.c src/cli/manual.c src/cli/manual.h src/cli/suggest.c src/cli/suggest.h

# The program prints these itself. They are made by "make install", so that "make" runs nothing
# that it has built.
if !CROSS_COMPILING
manual_dir = $(mandir)/man1
completion_dir = $(datadir)/bash-completion/completions
CLEANFILES += cutriage.1 cutriage.bash
cutriage.1: cutriage$(EXEEXT)
	$(AM_V_GEN)./cutriage help --format man >$@.tmp && mv $@.tmp $@
cutriage.bash: cutriage$(EXEEXT)
	$(AM_V_GEN)./cutriage help --format bash >$@.tmp && mv $@.tmp $@
install-data-local: cutriage.1 cutriage.bash
	$(MKDIR_P) '$(DESTDIR)$(manual_dir)' '$(DESTDIR)$(completion_dir)'
	$(INSTALL_DATA) cutriage.1 '$(DESTDIR)$(manual_dir)/cutriage.1'
	$(INSTALL_DATA) cutriage.bash '$(DESTDIR)$(completion_dir)/cutriage'
uninstall-local:
	rm -f '$(DESTDIR)$(manual_dir)/cutriage.1' '$(DESTDIR)$(completion_dir)/cutriage'
endif

if HAVE_CUDNN
bin_PROGRAMS += cutriage-replay
endif
cutriage_replay_SOURCES = \
	src/worker/api.h src/worker/backend.c src/worker/backend.h src/worker/card.c \
	src/worker/card.h src/worker/execute.c src/worker/execute.h src/worker/graph.c \
	src/worker/legacy.c src/worker/libraries.c src/worker/libraries.h src/worker/main.c \
	src/worker/problem.c src/worker/problem.h src/worker/provoke.c src/worker/provoke.h \
	src/worker/reference.c src/worker/reference.h src/worker/result.c src/worker/result.h
cutriage_replay_CPPFLAGS = $(AM_CPPFLAGS) $(CUDNN_CPPFLAGS)
cutriage_replay_LDADD = libcutriage.a $(CUDNN_LIBS) -ldl -lm

dist_pkgdata_SCRIPTS = scripts/slurm-index
install-exec-hook:
	$(INSTALL_SCRIPT) $(srcdir)/scripts/slurm-index '$(DESTDIR)$(bindir)/cutriage-slurm-index'
uninstall-hook:
	rm -f '$(DESTDIR)$(bindir)/cutriage-slurm-index'

# The rules are compiled in. These copies are for reading.
patternsdir = $(pkgdatadir)/patterns
dist_patterns_DATA = $(PATTERNS)
dist_doc_DATA = \
	README.md \
	docs/architecture.md docs/building.md docs/causes.md docs/commands.md docs/inputs.md \
	docs/performance.md docs/replay.md docs/reports.md \
	 docs/rules.md docs/slurm.md docs/sql.md docs/gpu-check.json

TESTS = tests/e2e/run
check_PROGRAMS =
if HAVE_CHECK
check_PROGRAMS += tests/unit/run
TESTS += tests/unit/run
endif
tests_unit_run_SOURCES = \
	tests/unit/base.c tests/unit/cluster.c tests/unit/diagnose.c tests/unit/extract.c \
	tests/unit/format.c tests/unit/main.c tests/unit/property.c tests/unit/rules.c \
	tests/unit/sieve.c tests/unit/source.c tests/unit/store.c tests/unit/suites.h tests/unit/worker.c
tests_unit_run_SOURCES += src/worker/problem.c src/worker/reference.c
tests_unit_run_CFLAGS = $(BASE_CFLAGS) $(CHECK_CFLAGS)
tests_unit_run_LDADD = $(cutriage_LDADD) $(CHECK_LIBS) -lm
if HAVE_CUDNN
check_PROGRAMS += tests/standin/replay
endif
tests_standin_replay_SOURCES = tests/standin/card.c $(cutriage_replay_SOURCES)
tests_standin_replay_CPPFLAGS = $(cutriage_replay_CPPFLAGS)
tests_standin_replay_CFLAGS = $(BASE_CFLAGS)
tests_standin_replay_LDADD = $(cutriage_replay_LDADD)
AM_TESTS_ENVIRONMENT = export CUTRIAGE='$(abs_builddir)/cutriage';

EXTRA_PROGRAMS = tests/fuzz/run
tests_fuzz_run_SOURCES = tests/fuzz/targets.c
tests_fuzz_run_LDFLAGS = -fsanitize=fuzzer
tests_fuzz_run_LDADD = $(cutriage_LDADD)
.PHONY: fuzz
fuzz:
	$(srcdir)/scripts/fuzz

EXTRA_DIST = corpus scripts tests/databases tests/e2e tests/fuzz/seeds.py tests/jobs tests/standin/worker
EXTRA_DIST += $(PAGE_ASSETS) docs/report.png

# "make tidy" runs clang-tidy on every C file that can be compiled here.
TIDY_FILES = $(libcutriage_a_SOURCES) $(cutriage_SOURCES) $(tests_unit_run_SOURCES) \
	$(tests_fuzz_run_SOURCES)
if HAVE_CUDNN
TIDY_FILES += $(tests_standin_replay_SOURCES)
endif
.PHONY: tidy
tidy:
	for file in $(TIDY_FILES); do echo "$(srcdir)/$$file"; done | grep '\.c$$' | sort -u | \
		xargs -P "$$(nproc)" -I {} clang-tidy --quiet {} -- -I. $(DEFS) $(AM_CPPFLAGS) \
		$(CUDNN_CPPFLAGS) $(BASE_CFLAGS) $(CHECK_CFLAGS) -fno-caret-diagnostics
