"""The table of `metadata`, which has a row for each file of the corpus."""

from cooc.corpus.fields import with_file_fields
from cooc.corpus.settings import ReadSettings
from cooc.corpus.survey import CorpusFile, with_member_fields
from cooc.errors import CoocError
from cooc.lists.decoding import read_lines
from cooc.lists.sheet import SPACES, parse_sheet
from cooc.store.environment import Environment


def files_with_fields(environment: Environment, files: list[CorpusFile], settings: ReadSettings) -> list[CorpusFile]:
    """Returns the files with the fields that their paths and the table give them."""
    table = _table(environment, settings.metadata)
    return with_member_fields(files, settings, lambda own: with_file_fields(own, settings, table, environment.notify))


def _table(environment: Environment, path: str | None) -> list[list[str]]:
    """Returns the header and then the rows, all equally wide."""
    if not path:
        return []
    file = environment.locate_list(path)
    sheet = parse_sheet(str(file), read_lines(file, environment.notify), is_list=False)
    header, *rows = sheet.without_title(environment.notify).rows
    if not rows or sheet.delimiter in (None, SPACES):
        raise CoocError(f"{sheet.name} needs a header and a row for each file, with commas, semicolons or tabs.")
    if twice := [name for name in header.cells if name and header.cells.count(name) > 1]:
        raise sheet.error(header, f"two columns are called {twice[0]!r}; rename one")
    for row in rows:
        if len(row.cells) > len(header.cells):
            raise sheet.error(row, "this line has more cells than the header; quote a value that holds the delimiter")
    return [[row.cell(column) for column in range(len(header.cells))] for row in (header, *rows)]
