import cv2
import numpy as np
import pytest
from stills import read_texts, read_words, reader_with

from gaze_reader.belief.cuts import WHOLE
from gaze_reader.belief.glance import QUICK, Stretch
from gaze_reader.belief.steps import Picture, ReadWord, Span
from gaze_reader.errors import GazeReaderError
from gaze_reader.sim.page import PASSAGE, render_page


def test_running_text_needs_few_fixations():
    words = read_words(render_page(PASSAGE, 22))
    assert [word.text for word in words] == PASSAGE.split()
    assert np.mean([word.fixations for word in words]) < 0.5
    assert not any(word.predicted or word.novel for word in words)


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "It was wierd to recieve teh parcel untill now\nRoom A-113 has 0.5 ml for $4.99"),
        (
            "en",
            "quite quiet, form from; McAllister's iPhone (new)\nWe ate at the café, Dr. Okonkwo!",
        ),
        ("en", "Write to info@example.org or <b>call</b> us"),
        ("it", "Non so perché la città è così bella\nma perche scrivi citta e pero però"),
        ("de", "Die Straße führt über fünf Brücken\nschon schön, Bücher und Äpfel"),
        ("de", "schon schön, Öl und Äpfel"),
        ("fr", "Où est le garçon à côté de la forêt\nil a mangé ou il mange déjà"),
        ("pl", "Proszę zamknąć drzwi, dziękuję\nżółty łódź źródło"),
        ("es", "El niño está aquí y esta mañana sí"),
    ],
)
def test_what_is_printed_is_what_is_reported(language, text):
    assert read_texts(render_page(text), language=language) == text.split()


def test_unknown_words_are_fixated_and_marked_until_the_user_adds_them(tmp_path):
    page = render_page("Ask the Zorblat team")
    assert [(w.novel, w.fixations > 0) for w in read_words(page)][2] == (True, True)
    (tmp_path / "words.txt").write_text("zorblat\n")
    assert not any(word.novel for word in read_words(page, words=str(tmp_path / "words.txt")))


def test_hopeless_text_gets_few_looks_and_low_confidence():
    text = "Quentin vexed my jumbo wharf dogs"
    pages = (cv2.GaussianBlur(render_page(text), (0, 0), blur) for blur in np.arange(4, 5.5, 0.2))
    words = [word for page in pages for word in read_words(page)]
    assert min(word.confidence for word in words) < 0.8
    assert max(word.fixations for word in words) <= 3
    assert {word.text for word in words if word.confidence > 0.9} <= set(text.split())


def test_blurred_print_keeps_its_commas_and_capitals():
    text = "So, she saw Boston, Oslo and Vienna; six weeks on, she was still cross."
    assert read_texts(cv2.GaussianBlur(render_page(text), (0, 0), 3)) == text.split()


def test_a_tight_crop_of_one_word_is_read():
    assert read_texts(render_page("Bakery", 40, margin=0.05)) == ["Bakery"]


def test_a_narrow_fovea_takes_more_looks_at_a_long_unknown_word():
    page = render_page("Brontwizzle")
    (wide,), (narrow,) = read_words(page), read_words(page, fovea=3)
    assert wide.text == narrow.text == "Brontwizzle"
    assert narrow.fixations > wide.fixations


def test_the_reading_of_a_line_says_which_words_the_frame_cuts():
    page = render_page("keep your passport")[:, 70:272]
    reader = reader_with()
    (line,) = reader.detector.lines(page)
    steps = reader.line_reader.read(Picture(page), Span(line))
    first, middle, last = (step for step in steps if isinstance(step, ReadWord))
    assert (middle.text, middle.whole) == ("your", 1)
    assert max(first.whole, last.whole) < WHOLE


def test_a_word_that_runs_off_a_still_picture_is_withheld():
    assert read_texts(render_page("keep your passport")[:, :272]) == ["keep", "your"]


def test_another_script_is_not_forced_into_latin_letters():
    assert read_texts(render_page("Добро пожаловать\nWelcome")) == ["Welcome"]


@pytest.mark.parametrize("text", ["EXIT →", "← EXIT", "EXIT→", "★ EXIT ★"])
def test_a_word_beside_a_symbol_is_read(text):
    assert read_texts(render_page(text, 36)) == ["EXIT"]


def test_a_guess_at_an_unknown_word_is_withheld():
    text = "Zorblat Quenx Vrimpow Kluxby"
    pages = (cv2.GaussianBlur(render_page(text), (0, 0), blur) for blur in np.arange(3, 5.5, 0.25))
    confidences = [word.confidence for page in pages for word in read_words(page) if word.novel]
    assert confidences and min(confidences) >= 0.3


def test_a_language_whose_letters_the_engine_lacks_is_refused():
    with pytest.raises(GazeReaderError, match="tesseract"):
        reader_with(language="vi")


def test_only_an_even_row_of_letters_counts_as_letter_spaced():
    def is_spaced(cells, end):
        stretch = Stretch(0, end, (0, end), np.array(cells), None, None, None, QUICK)
        return stretch.is_letter_spaced()

    assert is_spaced([5, 35, 66, 95], 100)
    assert not is_spaced([5, 15, 25, 95], 100)
    assert not is_spaced([5, 35, 66, 95], 200)
