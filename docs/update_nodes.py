"""Write the parameter tables at the end of nodes.md from the settings' declarations."""

import json
from itertools import groupby
from pathlib import Path

from gaze_reader.ros.config import GROUPS, declarations

PAGE = Path(__file__).with_name("nodes.md")
HEADER = "| Name | Default | Allowed | Meaning |\n|---|---|---|---|\n"
MARK = "<!-- The rest is written by update_nodes.py. -->\n"


def row(name, declared):
    bounds, choices = declared.metadata["bounds"], declared.metadata["choices"]
    allowed = ", ".join(choices) if choices else f"{bounds[0]} to {bounds[1]}" if bounds else ""
    description = declared.metadata["description"]
    return f"| `{name}` | `{json.dumps(declared.default)}` | {allowed} | {description} |\n"


def table(prefix, groups):
    title = f"`{prefix}*`" if prefix else "Reading"
    rows = [row(*item) for group in groups for item in declarations(group).items()]
    return f"\n### {title}\n\n{HEADER}{''.join(rows)}"


def updated(page):
    return (
        page.partition(MARK)[0]
        + MARK
        + "".join(table(*same) for same in groupby(GROUPS, GROUPS.get))
    )


if __name__ == "__main__":
    PAGE.write_text(updated(PAGE.read_text(encoding="utf-8")), encoding="utf-8")
