"""Print and draw the poster's analysis of a corpus."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import astuple
from pathlib import Path

from matplotlib.figure import Figure

from gaze_reader.language.surprisal_options import SurprisalOptions
from gaze_reader.storage import atomic_write
from gaze_reader.study.eye_corpus import load_corpus
from gaze_reader.study.smith_levy import MOST_R_SQUARED, NEIGHBORS, Q_GRID, Finding, Fit, analyse

_ON_DUNDEE = (
    "q = 1.3, R2 = 0.96; ANS t = 4.16, RS t = 0.49",
    "q = 2.9; ANS t = 4.21, RS t = -1.85",
    "ANS with context stays significant, t = 4.41",
    "raw frequency is preferred; the average adds a little at q = 0",
)


def reproduce(corpus: Path, out: Path, options: SurprisalOptions | None = None) -> list[Finding]:
    """Analyse the corpus in the folder `corpus`, and save smith-levy.png in the folder `out`."""
    model = (options or SurprisalOptions()).model(NEIGHBORS)
    findings = analyse(load_corpus(corpus), model)
    for finding, poster in zip(findings, _ON_DUNDEE, strict=True):
        print(_table(finding), *_caution(finding), f"  The poster, on Dundee: {poster}\n", sep="\n")
    print("RS is raw surprisal and ANS average neighborhood surprisal. Frequency is in bits too.")
    out.mkdir(parents=True, exist_ok=True)
    with atomic_write(out / "smith-levy.png") as file:
        _figure(findings).savefig(file, format="png", dpi=110)
    return findings


def _table(finding: Finding) -> str:
    fits = (finding.fitted, finding.at_poster_q)

    def row(name: str, cells: Iterable[str]) -> str:
        return f"  {name:<22}" + "".join(f"{cell:>33}" for cell in cells)

    def effect(fit: Fit, name: str) -> str:
        return "".join(f"{value:>10.2f}" for value in astuple(fit.regression.effects[name]))

    t = f"t({finding.fitted.regression.degrees_of_freedom})"
    return "\n".join(
        [
            finding.title,
            row("", (f"fitted q = {fits[0].q:g}", f"the poster's q = {fits[1].q:g}")),
            row("R2 with the raw value", (f"{fit.r_squared_with_raw:.4f}" for fit in fits)),
            row("", [f"{'ms a unit':>10}{t:>10}{'t by word':>10}"] * 2),
            *(
                row(name, (effect(fit, name) for fit in fits))
                for name in fits[0].regression.effects
            ),
        ]
    )


def _caution(finding: Finding) -> Iterator[str]:
    if finding.distinct is not finding.fitted:
        yield f"  At the fitted q, {finding.tested} is nearly its raw value: a few words decide."
        if finding.distinct:
            effect = finding.distinct.regression.effects[finding.tested]
            yield (
                f"  With R2 under {MOST_R_SQUARED}, the best q is {finding.distinct.q:g}: "
                f"{effect.slope:.2f} ms a unit, t = {effect.t:.2f}, by word {effect.t_by_word:.2f}."
            )


def _figure(findings: Sequence[Finding]) -> Figure:
    figure = Figure(figsize=(3.6 * len(findings), 6), layout="constrained")
    for finding, (profile, bars) in zip(findings, figure.subplots(2, len(findings)).T, strict=True):
        profile.plot(Q_GRID, finding.gains, color="black")
        profile.set_title(finding.title.replace(", ", ",\n"), fontsize=10)
        profile.set(xlabel="q", ylabel=f"log-likelihood gained by\n{finding.tested}")
        names = [name.replace(" ", "\n", 1) for name in finding.fitted.regression.effects]
        fits = {"fitted q": finding.fitted, "the poster's q": finding.at_poster_q}
        for series, (label, fit) in enumerate(fits.items()):
            profile.axvline(fit.q, color=f"C{series}", linestyle=":", label=label)
            t = [effect.t_by_word for effect in fit.regression.effects.values()]
            bars.barh(names, t, height=0.8 * series - 0.4, align="edge")
        bars.axvspan(-1.96, 1.96, color="grey", alpha=0.2, zorder=0)
        bars.set(xlabel="t, clustered by word")
        bars.invert_yaxis()
    figure.axes[0].legend()
    return figure
