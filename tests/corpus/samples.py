"""One small text in every format."""

import csv
import io
import json
from xml.sax.saxutils import escape

import pyarrow as pa
import pyarrow.parquet as pq

DOCUMENTS = [
    ['The café serves "crème" brûlée, naïve & sweet.', "Tea; coffee < water!"],
    ["Null and true are words.", "The café closes.", "It opens über early?", "Déjà vu."],
    ["One sentence, no more."],
] * 3
TEXTS = ["\n".join(sentences) for sentences in DOCUMENTS]


def delimited(delimiter):
    stream = io.StringIO()
    csv.writer(stream, delimiter=delimiter, lineterminator="\n").writerows([("id", "text"), *enumerate(TEXTS)])
    return stream.getvalue()


def tagged(template, before="", after=""):
    return before + "".join(template.format(escape(text)) for text in TEXTS) + after


def vertical():
    def sentence(text):
        return (
            "<s>\n" + "".join(f"{escape(token)}\tTAG\t{escape(token.lower())}\n" for token in text.split()) + "</s>\n"
        )

    return "".join(f'<text id="d">\n{"".join(map(sentence, document))}</text>\n' for document in DOCUMENTS)


def conllu():
    def sentence(text):
        words = (f"{n}\t{token}\t{token.lower()}" + "\t_" * 7 + "\n" for n, token in enumerate(text.split(), 1))
        return f"# text = {text}\n{''.join(words)}\n"

    return "".join("# newdoc id = d\n" + "".join(map(sentence, document)) for document in DOCUMENTS)


def parquet():
    stream = io.BytesIO()
    pq.write_table(pa.table({"id": range(len(TEXTS)), "text": TEXTS}), stream, row_group_size=2)
    return stream.getvalue()


BY_FORMAT = {
    "text": "".join(" ".join(sentences) + "\n" for sentences in DOCUMENTS),
    "jsonl": "".join(json.dumps({"id": 1, "text": text}, ensure_ascii=False) + "\n" for text in TEXTS),
    "csv": delimited(","),
    "tsv": delimited("\t"),
    "wikiextractor": tagged('<doc id="1" url="?curid=1" title="T">\n{}\n</doc>\n'),
    "mediawiki": tagged(
        "<page>\n<title>T</title><ns>0</ns><revision><text>{{{{box|a}}}}{}</text></revision>\n</page>\n",
        "<mediawiki>\n",
        "</mediawiki>\n",
    ),
    "vrt": vertical(),
    "conllu": conllu(),
}
