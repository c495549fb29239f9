#include "diagnose/discussion.h"

#include "diagnose/sentence.h"

/* A topic's weight is multiplied by how much its sentence is to be believed. */
enum {
	RULED_OUT = -2,
	GUESSED = 1,
	STATED = 2,
	WORKED_FOR_ANOTHER = 5,
	WORKED = 15
};

enum {
	DECISIVE_WEIGHT = 5, /* a fix with a lighter topic cures too many things to confirm one */
	BARE_THANKS = 70,    /* bytes */
	FLAT_TURN = 2        /* lines either way that are taken for one post, in flat text */
};

struct discussion {
	struct diagnosis *diagnosis;
	const struct document *document;
	struct sentences sentences;
};

static bool in_one_turn(const struct discussion *discussion, const struct sentence *a,
			const struct sentence *b)
{
	if (!discussion->document->flat)
		return a->post == b->post;
	return a->paragraph <= b->paragraph + FLAT_TURN && b->paragraph <= a->paragraph + FLAT_TURN;
}

static void add_topics(struct discussion *discussion, const struct sentence *sentence, int belief,
		       bool may_prove)
{
	for (size_t i = 0; i < sentence->topic_count; i++) {
		const struct rule *topic = sentence->topics[i];
		int weight = rule_number(topic, "weight", 1);
		struct evidence evidence = {.cause = rule_get(topic, "cause"),
					    .rule = topic->id,
					    .line = sentence->line,
					    .weight = weight * belief,
					    .proof = may_prove && weight >= DECISIVE_WEIGHT,
					    .from_discussion = true};

		diagnosis_add(discussion->diagnosis, evidence, sentence->text);
	}
}

static bool offers_a_cause(const struct sentence *sentence)
{
	return sentence->topic_count && !(sentence->cues & CUE_UNSOLVED);
}

/* The sentence that says what worked: this one, one of its post, or the advice that it answers. */
static const struct sentence *find_remedy(const struct discussion *discussion,
					  const struct sentence *outcome)
{
	const struct sentence *first = discussion->sentences.at,
			      *end = first + discussion->sentences.count;

	for (const struct sentence *at = outcome; at < end && in_one_turn(discussion, outcome, at);
	     at++)
		if (offers_a_cause(at))
			return at;
	for (const struct sentence *at = outcome; at-- > first;) {
		bool is_advice =
			at->post > 0 && discussion->document->posts[at->post].voice != VOICE_ASKER;

		if (offers_a_cause(at) && (in_one_turn(discussion, outcome, at) || is_advice ||
					   discussion->document->flat))
			return at;
	}
	return NULL;
}

/* Without authors, a writer is the asker unless they speak as someone else with the same trouble.
 */
static bool is_by_asker(const struct discussion *discussion, const struct sentence *sentence)
{
	enum voice voice = discussion->document->posts[sentence->post].voice;

	if (voice != VOICE_UNKNOWN)
		return voice == VOICE_ASKER;
	for (const struct sentence *at = sentence + 1;
	     at-- > discussion->sentences.at && in_one_turn(discussion, sentence, at);)
		if (at->cues & CUE_BYSTANDER)
			return false;
	return true;
}

/* Only a bare "that worked" can be laid to the advice above; a longer post has its own story. */
static bool is_bare_thanks(const struct discussion *discussion, const struct sentence *outcome)
{
	return !discussion->document->flat &&
	       span_of(discussion->document->posts[outcome->post].text).n <= BARE_THANKS;
}

static void add_outcome(struct discussion *discussion, const struct sentence *outcome)
{
	const struct sentence *remedy = find_remedy(discussion, outcome);

	if (!remedy)
		return;
	bool by_asker = is_by_asker(discussion, outcome),
	     together = in_one_turn(discussion, outcome, remedy);
	bool is_sure = by_asker && (together ? !(remedy->cues & CUE_DOUBT)
					     : is_bare_thanks(discussion, outcome));

	/* What the question says works is a clue or a workaround, not the thread's answer. */
	if (!discussion->document->flat && !outcome->post)
		by_asker = is_sure = false;
	add_topics(discussion, remedy, by_asker ? WORKED : WORKED_FOR_ANOTHER, is_sure);
	if (remedy != outcome && is_sure) {
		struct evidence said = {.cause = rule_get(remedy->topics[0], "cause"),
					.rule = "asker-says-solved",
					.line = outcome->line,
					.from_discussion = true};
		diagnosis_add(discussion->diagnosis, said, outcome->text);
	}
}

void discussion_read(struct diagnosis *diagnosis, const struct document *document,
		     struct matcher *matcher)
{
	struct discussion discussion = {diagnosis, document,
					sentences_read(document, matcher, diagnosis->arena)};

	for (size_t i = 0; i < discussion.sentences.count; i++) {
		const struct sentence *sentence = &discussion.sentences.at[i];

		if (sentence->cues & CUE_UNSOLVED) {
			add_topics(&discussion, sentence, RULED_OUT, false);
			continue;
		}
		add_topics(&discussion, sentence, sentence->cues & CUE_DOUBT ? GUESSED : STATED,
			   false);
		if ((sentence->cues & CUE_SOLVED) && !(sentence->cues & CUE_DOUBT))
			add_outcome(&discussion, sentence);
	}
}
