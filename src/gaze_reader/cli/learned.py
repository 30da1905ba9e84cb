"""gaze-reader learned: list or remove the words learned while reading."""

import argparse
from contextlib import closing

from gaze_reader.cli.options import add_json, add_settings, print_record, settings_from
from gaze_reader.errors import GazeReaderError
from gaze_reader.reading.options import ReadingOptions
from gaze_reader.text_files import inert_cell


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_settings(parser, ReadingOptions, "language", "learned")
    removal = parser.add_mutually_exclusive_group()
    removal.add_argument("--remove", nargs="+", default=[], metavar="WORD", help="Forget these.")
    removal.add_argument("--remove-all", action="store_true", help="Forget the whole language's.")
    add_json(parser)


def run(args: argparse.Namespace) -> int:
    from gaze_reader.language.learned_words import LearnedWords, learned_path
    from gaze_reader.language.lexicon import normal_form
    from gaze_reader.language.lexicon_languages import language_code

    options = settings_from(args, ReadingOptions)
    path, language = learned_path(options.learned), language_code(options.language)
    if options.learned and not path.exists():
        raise GazeReaderError(f"there is no file {path}")
    with closing(LearnedWords(path, language)) as store:
        held = store.learned | store.pending
        doomed = set(held if args.remove_all else map(normal_form, args.remove))
        if missing := sorted(doomed - held.keys()):
            raise GazeReaderError(
                f"not learned in the language {language}: {', '.join(missing)}; nothing was removed"
            )
        if args.remove or args.remove_all:
            store.remove(doomed)
            if not args.json:
                print(f"Removed {len(doomed)}. A running reader forgets them when it restarts.")
            return 0
    if not args.json:
        print("word\tcount")
    for word, count in sorted(store.learned.items()):
        if args.json:
            print_record({"word": word, "count": count})
        else:
            print(f"{inert_cell(word)}\t{count}")
    return 0
