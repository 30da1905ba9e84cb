from gaze_reader.study import development


def test_fixations_fall_as_the_head_learns_its_card(tmp_path, monkeypatch):
    monkeypatch.setattr(development, "CARDS", ("yellow basket",))
    fixations = development.develop(tmp_path, rounds=4)
    assert fixations[-1] <= 0.7 * fixations[0]
    assert (tmp_path / "development.png").exists()
