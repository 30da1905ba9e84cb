"""The figures of Ferro et al., drawn from our runs. Dictionaries are keyed by the map's name."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from gaze_reader.arrays import Floats
from gaze_reader.language.letter_code import END, START
from gaze_reader.language.lexicon import Lexicon
from gaze_reader.language.map_fixed import FixedMap
from gaze_reader.study.ferro_maps import CREDERE, THRESHOLDS, Run, node_entropies

_FAINTEST_ARROW = 0.1
_SAMPLE_WORD = "prendiamo"


def labelled_maps(maps: Mapping[str, FixedMap]) -> Figure:
    figure = _figure(15, 7.8, "Figure 4. Labels and transitions; darker arrows are more probable")
    for axes, (name, trained) in zip(figure.subplots(1, len(maps)), maps.items(), strict=True):
        shades = [trained.symbols.index(label) for label in trained.labels]
        axes.imshow(np.reshape(shades, (trained.side, -1)), cmap="tab20", alpha=0.35)
        for node, (label, live) in enumerate(zip(trained.labels, trained.live, strict=True)):
            weight, colour = ("bold", "black") if live else ("normal", "grey")
            at = _position(trained, node)
            axes.text(*at, _shown(label), ha="center", va="center", weight=weight, color=colour)
            if live:
                _draw_arrows(axes, trained, node)
        axes.set(title=f"{name}, live nodes in bold", xticks=[], yticks=[])
    return figure


def learning_curves(runs: Mapping[str, Sequence[Run[Floats]]]) -> Figure:
    figure = _figure(14, 6, "Figure 6. Algorithm 1 through training, mean over the seeds")
    epochs = list(next(iter(runs.values()))[0].by_epoch)
    grid = figure.subplots(len(runs), len(epochs), sharex=True, sharey=True)
    for row, (name, seeds) in zip(grid, runs.items(), strict=True):
        for axes, epoch in zip(row, epochs, strict=True):
            _draw_curves(axes, np.mean([run.by_epoch[epoch] for run in seeds], axis=0))
            axes.set_title(f"{name}, epoch {epoch}")
            axes.label_outer()
    figure.axes[0].legend()
    return figure


def saccade_lengths(lexicon: Lexicon, saccades: Mapping[str, Sequence[int]]) -> Figure:
    figure = _figure(12, 3.6, "Figure 7. Word lengths, and saccade lengths over all the seeds")
    samples = {"Word forms": [len(word) for word in lexicon.words], **saccades}
    panels = figure.subplots(1, len(samples), sharex=True, sharey=True)
    for axes, (name, lengths) in zip(panels, samples.items(), strict=True):
        found = Counter(lengths)
        axes.bar(list(found), [100 * count / len(lengths) for count in found.values()])
        axes.set(title=name, xlabel="letters", xticks=range(1, max(found) + 1))
    panels[0].set(ylabel="%", xticks=range(1, max(samples["Word forms"]) + 1))
    return figure


def boundary_transitions(runs: Mapping[str, Sequence[Run[list[float]]]]) -> Figure:
    figure = _figure(10, 4, "Figure 8. From CRED to each ending, mean over the seeds")
    panels = figure.subplots(1, len(runs), sharey=True)
    for axes, (name, seeds) in zip(panels, runs.items(), strict=True):
        mean = np.mean([list(run.by_epoch.values()) for run in seeds], axis=0)
        for form, curve, marker in zip(CREDERE, mean.T, "os^x+.", strict=True):
            axes.plot(list(seeds[0].by_epoch), curve, marker=marker, fillstyle="none", label=form)
        axes.set(title=name, xlabel="epoch")
    panels[0].set_ylabel("transition probability")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside right center")
    return figure


def prefix_curves(curves: Floats) -> Figure:
    figure = _figure(5.5, 4, "Figure 9. Algorithm 2")
    _draw_curves(figure.subplots(), curves)
    figure.axes[0].legend()
    return figure


def entropies(maps: Mapping[str, FixedMap]) -> Figure:
    figure = _figure(14, 4.4, "Entropy of the outgoing transitions")
    *sheets, along = figure.subplots(1, len(maps) + 1)
    for axes, (name, trained) in zip(sheets, maps.items(), strict=True):
        bits = node_entropies(trained)
        shown = np.where(trained.live, bits, np.nan).reshape(trained.side, -1)
        figure.colorbar(axes.imshow(shown, vmin=0, vmax=3.5), label="bits")
        axes.set(title=f"{name}, live nodes", xticks=[], yticks=[])
        along.plot(bits[trained.winners(_SAMPLE_WORD)[:-1]], marker="o", label=name)
    symbols = [_shown(symbol) for symbol in (START, *_SAMPLE_WORD)]
    along.set_xticks(range(len(symbols)), symbols)
    along.set(title="After each letter of a word", ylabel="bits")
    along.legend()
    return figure


def _figure(width: float, height: float, title: str) -> Figure:
    figure = Figure(figsize=(width, height), layout="constrained")
    figure.suptitle(title)
    return figure


def _draw_curves(axes: Axes, curves: Floats) -> None:
    axes.plot(THRESHOLDS, 100 * curves[0], "-", label="words correct")
    axes.plot(THRESHOLDS, 100 * curves[1], "--", label="letters predicted")
    axes.set(xlabel="threshold", ylabel="%")


def _draw_arrows(axes: Axes, trained: FixedMap, node: int) -> None:
    outgoing = trained.outgoing(node)
    for target in np.flatnonzero(outgoing >= _FAINTEST_ARROW).tolist():
        style = {"arrowstyle": "->", "alpha": 0.1 + 0.6 * outgoing[target], "linewidth": 0.7}
        axes.annotate("", _position(trained, target), _position(trained, node), arrowprops=style)


def _position(trained: FixedMap, node: int) -> tuple[int, int]:
    return node % trained.side, node // trained.side


def _shown(symbol: str) -> str:
    return {START: "#", END: r"\$"}.get(symbol, symbol.upper())
