"""A simulated head that starts knowing no words, and reads the same cards again and again."""

from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

from matplotlib.figure import Figure

from gaze_reader.reading.options import ReadingOptions
from gaze_reader.reading.reader import Reader
from gaze_reader.study.cards import read_card
from gaze_reader.study.tables import print_table, save_figure

CARDS = (
    "please bring the yellow basket from the kitchen",
    "visitors must report to the reception before entering",
    "charging station behind the second elevator",
)


def develop(out: Path, rounds: int = 10) -> list[float]:
    """Returns the fixations a word in each round. The user's own learned words are left alone."""
    fixations, accuracies = [], []
    with TemporaryDirectory() as folder:
        reader = Reader(ReadingOptions(planner="map", learn=True, learned=f"{folder}/learned.db"))
        for seed in range(rounds):
            scores = [read_card(reader, card.split(), seed) for card in CARDS]
            fixations.append(fmean(score.fixations_per_word for score in scores))
            accuracies.append(fmean(score.accuracy for score in scores))
    numbers = range(1, rounds + 1)
    print_table(
        f"A head that knows no words reads {len(CARDS)} cards {rounds} times",
        ("Round", "Fixations a word", "Words correct"),
        [(str(n), f"{fixations[n - 1]:.2f}", f"{accuracies[n - 1]:.0%}") for n in numbers],
    )
    figure = Figure(figsize=(6, 4), layout="constrained")
    axes = figure.subplots()
    axes.plot(numbers, fixations, marker="o")
    axes.set(title="Learning to read", xlabel="round", ylabel="fixations a word", xticks=numbers)
    axes.set_ylim(bottom=0)
    save_figure(figure, out / "development.png")
    print(f"\nThe figure is {out / 'development.png'}.")
    return fixations
