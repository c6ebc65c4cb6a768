from xml.etree import ElementTree
from xml.sax.saxutils import escape

from cooc.text.output import printable, to_csv


def test_a_header_is_as_inert_as_the_cells_below_it():
    written = to_csv(["=f", "a\x1b[2J", "n"], [["@g", "b\n", -1]])
    assert written == "'=f,a\\x1b[2J,n\n'@g,b\\n,-1\n"


def test_xml_can_hold_any_printable_text():
    text = printable("".join(map(chr, range(0x110000))))
    assert ElementTree.fromstring(f"<t>{escape(text)}</t>".encode()).text == text
    assert printable("té\ufffe\uffff") == "té\\ufffe\\uffff"
