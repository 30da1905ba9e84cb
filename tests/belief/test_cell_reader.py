import numpy as np
import pytest
from PIL import Image, ImageDraw
from stills import read_texts, read_words, reader_with

from gaze_reader.fonts import bundled_font
from gaze_reader.ocr import cells
from gaze_reader.ocr.ppocr import PpocrRecogniser
from gaze_reader.sim.page import render_page

VERBS = "guardiamo sembrano prendete\naspettare credono mettiamo parlano"
MAP = {"language": "it", "planner": "map", "model": "italian_verbs", "fovea": 1}


@pytest.mark.parametrize("text", [VERBS, VERBS.upper()])
def test_the_map_skips_letters_and_ocr_runs_only_for_fixations(text, monkeypatch):
    reader_with(**MAP)
    looks, columns = [], PpocrRecogniser.columns
    monkeypatch.setattr(
        PpocrRecogniser, "columns", lambda *given: looks.append(given) or columns(*given)
    )
    words = read_words(render_page(text), **MAP)
    assert [word.text for word in words] == text.split()
    assert sum(len(word.predicted) for word in words) > len(words)
    assert len(looks) == sum(word.fixations for word in words) < 0.75 * len("".join(text.split()))


def test_unknown_words_case_and_punctuation_come_out_as_printed():
    text = "Guarda, (prendiamo) tavolo 42 vedono?"
    assert read_texts(render_page(text), **MAP) == text.split()


@pytest.mark.parametrize("planner", ["prefix", "entropy"])
def test_a_wider_fovea_needs_fewer_fixations(planner):
    page = render_page("guardiamo sembrano")
    options = {"planner": planner, "lexicon": "italian_verbs"}
    narrow, wide = (read_words(page, fovea=fovea, **options) for fovea in (1, 5))
    assert [w.text for w in narrow] == [w.text for w in wide] == ["guardiamo", "sembrano"]
    assert np.sum([w.fixations for w in wide]) < np.sum([w.fixations for w in narrow])


@pytest.mark.parametrize("case", [str.lower, str.upper])
def test_a_relative_of_a_known_word_is_read_in_full_and_marked_novel(case):
    known, new = read_words(render_page(case("mettiamo mangiamo")), **MAP | {"language": "en"})
    assert (known.text, known.novel) == (case("mettiamo"), False)
    assert (new.text, new.novel, new.predicted) == (case("mangiamo"), True, ())
    assert known.predicted


@pytest.mark.parametrize(("font", "size"), [("STIXGeneral", 22), ("DejaVuSerif-Italic", 40)])
@pytest.mark.parametrize("case", [str.lower, str.upper])
def test_serif_letters_that_break_or_touch_are_mended(font, size, case):
    face = bundled_font(font, size)
    page, text = Image.new("L", (24 * size, 4 * size), 235), case("aspettano sembrare vediamo")
    ImageDraw.Draw(page).text((size, size), text, font=face, fill=30)
    assert read_texts(np.array(page), **MAP) == text.split()


def test_a_space_that_the_ink_hides_is_found_by_a_look(monkeypatch):
    monkeypatch.setattr(cells, "_spaces", lambda gaps: np.array([], int))
    assert read_texts(render_page("parla aspetta"), **MAP) == ["parla", "aspetta"]


def test_among_unknown_words_a_known_one_is_checked_more():
    alone, among_strangers = (
        read_words(render_page(text), **MAP | {"language": "en"})[-1]
        for text in ("guarda", "the big red box is on the top of my old van\n" * 2 + "guarda")
    )
    assert alone.text == among_strangers.text == "guarda"
    assert among_strangers.fixations > alone.fixations
