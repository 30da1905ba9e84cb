"""Train a lexical map of any kind, and pick its threshold."""

from tqdm import tqdm

from gaze_reader.errors import GazeReaderError
from gaze_reader.language.lexical_map import LexicalMap, lowest_threshold, strongest_error
from gaze_reader.language.lexicon import Lexicon
from gaze_reader.language.map_growing import GrowingMap
from gaze_reader.language.map_settings import MapSettings

MAX_WORDS = {"growing": 100_000, "thsom": 2_000, "t2hsom": 2_000}
MAX_CHARACTERS = 1_000


def train_map(
    lexicon: Lexicon, settings: MapSettings | None = None, progress: bool = False
) -> LexicalMap:
    """A map, with the lowest threshold at which it reads the whole lexicon correctly."""
    settings = settings or MapSettings()
    _refuse_unfit(lexicon, settings)
    train = _train_growing if settings.map == "growing" else _train_fixed
    epochs = None if settings.map == "growing" else settings.epochs
    with tqdm(desc="Training", total=epochs, unit=" epochs", disable=not progress) as bar:
        return calibrated(train(lexicon, settings, bar), lexicon)


def calibrated(lexical_map: LexicalMap, lexicon: Lexicon) -> LexicalMap:
    errors = (strongest_error(lexical_map, word) for word in sorted(lexicon.words))
    lexical_map.threshold, lexical_map.vocabulary = lowest_threshold(errors), len(lexicon)
    return lexical_map


def _train_growing(lexicon: Lexicon, settings: MapSettings, bar: tqdm) -> LexicalMap:
    # Sorted, so that the order of a file's rows does not matter.
    examples = sorted(zip(lexicon.words, lexicon.counts.tolist(), strict=True))
    lexical_map = GrowingMap.untrained(examples, settings.seed)
    while True:
        lexical_map.network.epoch(examples)
        bar.set_postfix(nodes=len(lexical_map.network.labels), refresh=False)
        bar.update()
        if not lexical_map.network.recruit():
            return lexical_map


def _train_fixed(lexicon: Lexicon, settings: MapSettings, bar: tqdm) -> LexicalMap:
    # Only the fixed maps need numba, which is slow to import.
    from gaze_reader.language.map_schedule import FixedTraining

    training = FixedTraining(lexicon, settings)
    for _ in range(settings.epochs):
        training.epoch()
        bar.update()
    return training.map()


def _refuse_unfit(lexicon: Lexicon, settings: MapSettings) -> None:
    if not 0 < len(lexicon) <= MAX_WORDS[settings.map]:
        raise GazeReaderError(
            f"a {settings.map} map takes from 1 to {MAX_WORDS[settings.map]:,} words, "
            f"and the lexicon has {len(lexicon):,}"
        )
    if (characters := len(set("".join(lexicon.words)))) > MAX_CHARACTERS:
        raise GazeReaderError(
            f"a map takes at most {MAX_CHARACTERS:,} different characters, "
            f"and the lexicon has {characters:,}"
        )
    if settings.third_rule and settings.map != "t2hsom":
        raise GazeReaderError("the third rule belongs to the t2hsom map")
    if settings.map == "growing" and settings != MapSettings(seed=settings.seed):
        raise GazeReaderError(
            "a growing map finds its own size and epochs; to set them, choose thsom or t2hsom"
        )
