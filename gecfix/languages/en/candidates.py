"""English candidates: BART's, the tagger's own, and the word lists'."""

from collections.abc import Iterator

from gecfix.edits.candidate import Candidate
from gecfix.edits.instructions import InstructionTag
from gecfix.edits.words import Word, split_word_texts
from gecfix.inference.tagging import Tagging
from gecfix.languages.en import lexicon
from gecfix.languages.en.dependent_edits import add_article_edits, add_capital
from gecfix.languages.en.rule_detection import detect_rule_flags, is_confirmed_by_rule
from gecfix.languages.en.spelling import is_misspelled, is_regular_coinage, propose_spellings
from gecfix.languages.en.tagger_candidates import propose_tagger_edits, score_best_step
from gecfix.languages.instructgec import FlaggedSentence, InstructGecEngine


class EnglishEngine(InstructGecEngine):
    """InstructGEC with English word lists."""

    def build_instruction(self, words: list[Word], tagging: Tagging) -> list[InstructionTag]:
        instruction = super().build_instruction(words, tagging)
        if flags := dict(detect_rule_flags(words)):
            return [flags.get(position, tag) for position, tag in enumerate(instruction)]
        threshold = max(
            self.tagger.config.sentence_threshold, self.tagger.config.flag_threshold / 4
        )
        return (
            instruction if any(instruction) and score_best_step(words, tagging) >= threshold else []
        )

    def propose_extra_candidates(self, sentence: FlaggedSentence) -> Iterator[Candidate]:
        if self.tagger.config.head == "edit":
            for edit in propose_tagger_edits(sentence.text, sentence.words, sentence.tagging):
                yield Candidate([edit])
        yield from propose_spellings(sentence, self.tagger.config.flag_threshold)

    def complete_candidate(self, sentence: FlaggedSentence, candidate: Candidate) -> None:
        text, edits = sentence.text, candidate.edits
        source = [word for e in edits for word in split_word_texts(text[e.start : e.end])]
        target = [word for e in edits for word in split_word_texts(e.replacement)]
        non_words = [word.lower() for word in source if word not in target and is_misspelled(word)]
        indicators = {
            "source_non_word": non_words,
            "source_listed": any(map(lexicon.get_listed_corrections, non_words)),
            "source_coinage": any(map(is_regular_coinage, non_words)),
            "target_non_word": any(map(is_misspelled, target)),
            "rule_confirmed": is_confirmed_by_rule(text, edits[0]),
        }
        candidate.features |= {name: 1.0 for name, value in indicators.items() if value}
        candidate.edits = add_article_edits(text, [*edits[:-1], add_capital(text, edits[-1])])
