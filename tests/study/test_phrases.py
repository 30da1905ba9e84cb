from gaze_reader.study.phrases import compare_contexts


def test_the_cascade_saves_more_gazes_on_its_phrases_than_a_general_trigram():
    readings = compare_contexts(size=200)
    gazes = {name: sum(len(reading.gazes) for reading in own) for name, own in readings.items()}
    assert gazes["Cascade trained on the text"] < gazes["English trigram"] / 2
