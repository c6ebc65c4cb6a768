"""`cooc lines`: a concordance."""

import os
from argparse import Namespace

from cooc.cli.arguments import settings_from
from cooc.cli.terminal import show, show_rows, tell, width_of
from cooc.query.concordance.search import concordance
from cooc.query.concordance.settings import LineSettings
from cooc.store.environment import Environment
from cooc.text.output import printable


def lines(environment: Environment, arguments: Namespace) -> None:
    settings = settings_from(arguments, LineSettings)
    rows = concordance(environment, arguments.inputs, settings)
    if not rows:
        tell(f"No line has {settings.word!r}{f' near {settings.near!r}' if settings.near else ''}.")
    if arguments.output_format != "table":
        show_rows(rows, arguments.output_format, ["source", "document", "name", "left", "node", "right"])
        return
    lefts = [printable(row["left"]) for row in rows]
    rights = [f" {printable(row['node'])} {printable(row['right'])}" for row in rows]
    left_width, right_width = (max(map(width_of, side), default=0) for side in (lefts, rights))
    names = {row["source"]: os.path.basename(row["source"]) for row in rows}
    for row, left, right in zip(rows, lefts, rights, strict=True):
        file = names[row["source"]] if len(set(names.values())) == len(names) else row["source"]
        source = f"{file}:{row['document']}" + (f" {row['name'][:40]}" if row["name"] else "")
        show(f"{' ' * (left_width - width_of(left))}{left}{right}{' ' * (right_width - width_of(right))}  {source}")
