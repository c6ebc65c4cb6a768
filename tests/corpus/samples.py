"""One small text in every format."""

import csv
import io
import json
import tarfile
import zipfile
from xml.sax.saxutils import escape

import pyarrow as pa
import pyarrow.orc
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


def columnar(kind, table):
    """Two rows make a batch."""
    stream = io.BytesIO()
    if kind == "orc":
        pyarrow.orc.write_table(table, stream, batch_size=2, stripe_size=1)
    else:
        with (pa.ipc.new_file if kind == "arrow" else pa.ipc.new_stream)(stream, table.schema) as writer:
            writer.write_table(table, max_chunksize=2)
    return stream.getvalue()


def as_bytes(content):
    return content.encode() if isinstance(content, str) else content


def zipped(files):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return stream.getvalue()


def tarred(files, compression=""):
    stream = io.BytesIO()
    with tarfile.open(fileobj=stream, mode=f"w:{compression}") as archive:
        for name, content in files.items():
            header = tarfile.TarInfo(name)
            header.size = len(as_bytes(content))
            archive.addfile(header, io.BytesIO(as_bytes(content)))
    return stream.getvalue()


def warc_record(kind, content, content_type="text/plain", url="http://example.org/a"):
    content = as_bytes(content)
    header = f"WARC/1.0\r\nWARC-Type: {kind}\r\nWARC-Target-URI: {url}\r\nWARC-Date: 2021-03-04T05:06:07Z\r\n"
    header += f"Content-Type: {content_type}\r\nContent-Length: {len(content)}\r\n\r\n"
    return header.encode() + content + b"\r\n\r\n"


def tei():
    def text(document):
        paragraphs = "".join(f"<p>{escape(sentence)}</p>\n" for sentence in document)
        return f"<TEI><teiHeader><title>Title</title></teiHeader>\n<text><body>{paragraphs}</body></text></TEI>\n"

    return f'<teiCorpus xmlns="http://www.tei-c.org/ns/1.0">\n{"".join(map(text, DOCUMENTS))}</teiCorpus>\n'


BY_FORMAT = {
    "text": "".join(" ".join(sentences) + "\n" for sentences in DOCUMENTS),
    "jsonl": "".join(json.dumps({"id": 1, "text": text}, ensure_ascii=False) + "\n" for text in TEXTS),
    "json": json.dumps([{"id": 1, "text": text} for text in TEXTS], ensure_ascii=False, indent=1),
    "tei": tei(),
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
