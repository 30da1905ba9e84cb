import pytest
from hypothesis import given
from hypothesis import strategies as st
from tracks import believe, tell, track_at

from gaze_reader.belief.line import LineBelief
from gaze_reader.reading.news import news_of

WORDS = ["door", "locked", "unlocked", "gate", "closed", "214", "215"]
lines = st.lists(st.sampled_from(WORDS), min_size=1, max_size=5).map(" ".join)


def texts(words):
    return " ".join(word.text for word in words)


def seen(text, confidence=0.99, at_rest=True):
    track = believe(track_at(50, 600, 240), text, confidence)
    track.looks.at_rest = at_rest
    return track


def reread(old, new, confidence=0.99, pixels_changed=False, covered=False):
    track = tell(seen(old))
    if pixels_changed:
        track.lose(1.0, covered)
        track.renew(1.0)
    track.belief, track.looks.at_rest = LineBelief(), True
    return believe(track, new, confidence)


@given(lines)
def test_a_first_reading_is_all_news(text):
    news = news_of(seen(text))
    assert (texts(news.words), texts(news.told), news.revision) == (text, text, False)


@given(lines, st.booleans())
def test_the_same_words_are_no_news_even_from_other_pixels(text, pixels_changed):
    news = news_of(reread(text, text, pixels_changed=pixels_changed))
    assert (news.words, texts(news.told), news.revision) == ([], text, False)


@given(lines, lines)
def test_rewritten_print_is_news_as_a_whole_line(old, new):
    news = news_of(reread(old, new, pixels_changed=True))
    assert (texts(news.words), news.revision) == (("", False) if old == new else (new, True))
    assert texts(news.told) == new


@given(lines, lines, st.floats(0.3, 1), st.booleans(), st.booleans())
def test_nothing_is_news_twice(old, new, confidence, pixels_changed, covered):
    track = reread(old, new, confidence, pixels_changed, covered)
    news = news_of(track)
    assert {word.text for word in news.words} <= {word.text for word in news.told}
    track.tell(news.told, news.revision)
    assert news_of(track).words == []


def test_only_the_words_that_a_line_gains_are_news():
    news = news_of(reread("fire exit", "this fire exit only"))
    assert (texts(news.words), texts(news.told)) == ("this only", "this fire exit only")


@pytest.mark.parametrize(
    ("confidence", "words", "told"), [(0.95, "gate", "north gate"), (0.7, "", "north gale")]
)
def test_only_a_sure_reading_corrects_a_word(confidence, words, told):
    news = news_of(reread("north gale", "north gate", confidence))
    assert (texts(news.words), texts(news.told)) == (words, told)


@pytest.mark.parametrize("left", ["locked", "door", ""])
def test_what_a_hand_leaves_of_a_line_is_no_news(left):
    news = news_of(reread("door unlocked", left, pixels_changed=True, covered=True))
    assert (news.words, texts(news.told)) == ([], "door unlocked")


def test_a_doubtful_number_from_a_moving_picture_waits_for_a_second_view():
    track = seen("214", 0.8, at_rest=False)
    assert news_of(track).words == []
    assert texts(news_of(believe(track, "214", 0.8)).words) == "214"
