"""The choices behind a neighborhood model, shared by the commands that use one."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from gaze_reader.settings import Settings, setting

if TYPE_CHECKING:
    from gaze_reader.language.surprisal import NeighborhoodModel


@dataclass(frozen=True)
class SurprisalOptions(Settings):
    language: str = setting("en", "Code of a Latin-script language, such as en, it or de.")
    lexicon: str = setting("", "Lexicon file to use in place of the language's word list.")
    context: str = setting("", "Context model file to use in place of the language's own.")
    confusion: str = setting("", "Letter confusion table to use in place of the rendered one.")

    def model(self, size: int = 500) -> "NeighborhoodModel":
        """The model that keeps `size` neighbors of each word."""
        from gaze_reader.language.confusion_file import load_confusion
        from gaze_reader.language.confusion_rendered import rendered_confusion
        from gaze_reader.language.context_models import context_for
        from gaze_reader.language.lexicon import language_lexicon, load_lexicon
        from gaze_reader.language.surprisal import NeighborhoodModel

        confusion = load_confusion(self.confusion) if self.confusion else rendered_confusion()
        lexicon = load_lexicon(self.lexicon) if self.lexicon else language_lexicon(self.language)
        context = context_for(self.language, lexicon, self.context)
        return NeighborhoodModel(lexicon, context, confusion, size)
