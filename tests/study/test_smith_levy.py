import itertools

import numpy as np
import pytest

from gaze_reader.cli.main import main
from gaze_reader.errors import GazeReaderError
from gaze_reader.language.surprisal_options import SurprisalOptions
from gaze_reader.study.eye_corpus import load_corpus
from gaze_reader.study.smith_levy_report import reproduce

WORDS = ["".join(letters) for letters in itertools.product("cbh", "aeo", ["t", "l", "ll", "nt"])]


def write_corpus(folder, words, durations):
    rows = (f"1\t{index}\t{word}" for index, word in enumerate(words))
    (folder / "words.tsv").write_text("\n".join(["text_id\tword_index\tword", *rows]))
    rows = (f"r,1,{index},{first},{second}" for index, (first, second) in enumerate(durations))
    header = "reader,text_id,word_index,ffd_ms,second_fix_ms"
    (folder / "readers.csv").write_text("\n".join([header, *rows]))


def small_language(tmp_path):
    rng = np.random.default_rng(0)
    (tmp_path / "lexicon.txt").write_text(
        "\n".join(f"{word}\t{int(np.exp(rng.uniform(1, 9)))}" for word in WORDS)
    )
    (tmp_path / "train.txt").write_text(" ".join(rng.choice(WORDS, 600)))
    main(["train-context", str(tmp_path / "train.txt"), "-o", str(tmp_path / "context.npz")])
    options = SurprisalOptions(
        lexicon=str(tmp_path / "lexicon.txt"), context=str(tmp_path / "context.npz")
    )
    return options, rng.choice(WORDS, 200).tolist()


def test_recovers_the_noise_that_made_the_durations(tmp_path, capsys):
    options, words = small_language(tmp_path)
    rng = np.random.default_rng(1)
    by_q = [
        [score.neighborhood_surprisal for score in options.model().score(" ".join(words), q)]
        for q in (0.4, 0.9)
    ]
    write_corpus(tmp_path, words, 150 + 10 * np.transpose(by_q) + rng.normal(0, 0.3, (200, 2)))

    first, second, *_ = reproduce(tmp_path, tmp_path / "out", options)

    assert (first.fitted.q, second.fitted.q) == (0.4, 0.9)
    assert first.fitted.regression.effects["ANS"].slope == pytest.approx(10, abs=0.3)
    assert abs(first.fitted.regression.effects["RS"].t) < 3
    assert "fitted q = 0.4" in capsys.readouterr().out
    assert (tmp_path / "out" / "smith-levy.png").read_bytes().startswith(b"\x89PNG")


def test_a_fit_that_rests_on_a_few_words_is_flagged(tmp_path, capsys):
    options, words = small_language(tmp_path)
    sharp = [score.neighborhood_surprisal for score in options.model().score(" ".join(words), 2.5)]
    noise = np.random.default_rng(0).normal(0, 1e-3, (200, 2))
    write_corpus(tmp_path, words, 150 + 10 * np.transpose([sharp, sharp]) + noise)

    first, *_ = reproduce(tmp_path, tmp_path, options)

    assert first.distinct.q < first.fitted.q == 2.5
    assert f"the best q is {first.distinct.q:g}" in capsys.readouterr().out


def test_skipped_words_give_no_fixation_and_quotes_stay_in_words(tmp_path):
    write_corpus(tmp_path, ['"One', "two", 'three"'], [(200, "NA"), ("", ""), (180, 90)])
    corpus = load_corpus(tmp_path)
    assert [token.text for token in corpus.tokens] == ['"One', "two", 'three"']
    assert corpus.at_edge == [True, False, True]
    assert (corpus.first.tokens.tolist(), corpus.first.ms.tolist()) == ([0, 2], [200, 180])
    assert corpus.second.ms.tolist() == [90]


def test_a_folder_without_the_tables_is_refused(tmp_path):
    with pytest.raises(GazeReaderError, match="text_id, word_index, word"):
        load_corpus(tmp_path)


def test_a_corpus_too_small_to_analyse_is_refused(tmp_path):
    write_corpus(tmp_path, ["one", "two", "three"], [(200, 100)] * 3)
    with pytest.raises(GazeReaderError, match="only 1 usable"):
        reproduce(tmp_path, tmp_path)
