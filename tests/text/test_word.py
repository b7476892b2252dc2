import io
import zipfile

import docx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from tests.table_system import corrector
from tfgec import TfgecError
from tfgec.edits import apply_edits
from tfgec.text.sources import read_source
from tfgec.text.word import package
from tfgec.text.word.package import W

TABLE = {"have": "has", "cat": "a cat", "talk about": "talk", "Then": "Then ,"}
NAMESPACE = f'xmlns:w="{W[1:-1]}"'
EARLIER = 'w:id="1" w:author="Teacher"'


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def pack(parts):
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return output.getvalue()


def unpack(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def word_file(body, **others):
    """A Word file with this body, and other parts by their kind."""
    relation = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    schemas = "http://schemas.openxmlformats.org/package/2006"
    content = "application/vnd.openxmlformats"

    def links(targets):
        items = (f'<Relationship Id="{k}" Type="{relation}/{k}" Target="{t}"/>' for k, t in targets)
        return f'<Relationships xmlns="{schemas}/relationships">{"".join(items)}</Relationships>'

    parts = {"document": f"<w:body>{body}</w:body>", **others}
    types = "".join(
        f'<Override PartName="/word/{kind}.xml" ContentType="{content}-officedocument'
        f'.wordprocessingml.{kind.replace("document", "document.main")}+xml"/>'
        for kind in parts
    )
    return pack(
        {
            "[Content_Types].xml": f'<Types xmlns="{schemas}/content-types">{types}</Types>',
            "_rels/.rels": links([("officeDocument", "word/document.xml")]),
            "word/_rels/document.xml.rels": links((kind, f"{kind}.xml") for kind in others),
            "word/media/picture.png": b"\x89PNG",
            **{f"word/{k}.xml": f"<w:{k} {NAMESPACE}>{xml}</w:{k}>" for k, xml in parts.items()},
        }
    )


def read(data):
    return read_source(io.BytesIO(data), "essay.docx", None, None)


def track(data):
    source = read(data)
    return source.edited(corrector(TABLE).check(source.document))


def characters(data, part="word/document.xml"):
    """Each character with its formatting and earlier changes, once ours are rejected."""
    result = []
    for text in etree.fromstring(unpack(data)[part]).iter(f"{W}t", f"{W}delText"):
        changes = [(c.tag, c.get(f"{W}author")) for c in text.iterancestors(f"{W}ins", f"{W}del")]
        look = [child.tag for child in text.getparent().iterfind(f"{W}rPr/*")]
        if (f"{W}ins", "tfgec") not in changes:
            earlier = [change for change in changes if change[1] != "tfgec"]
            result += [(character, look, earlier) for character in text.text or ""]
    return result


WRAPPERS = [
    "{}",
    f"<w:ins {EARLIER}>{{}}</w:ins>",
    '<w:hyperlink w:anchor="top">{}</w:hyperlink>',
    "<w:sdt><w:sdtContent>{}</w:sdtContent></w:sdt>",
    f"{{}}<w:del {EARLIER}><w:r><w:delText>x</w:delText></w:r></w:del>",
    '<w:proofErr w:type="gramStart"/>{}',
]


@settings(max_examples=60)
@given(st.data())
def test_accepting_gives_the_correction_and_rejecting_the_original(data):
    text = "Then he have cat & we talk about it."
    cuts = sorted(data.draw(st.sets(st.integers(1, len(text) - 1), max_size=8)))
    body = "".join(
        data.draw(st.sampled_from(WRAPPERS)).format(
            run(text[start:end].replace("&", "&amp;"), data.draw(st.sampled_from(["", "<w:b/>"])))
        )
        for start, end in zip([0, *cuts], [*cuts, len(text)], strict=True)
    )
    original = word_file(f"<w:p>{body}</w:p>")
    tracked = track(original)
    assert read(tracked).document.source == "Then, he has a cat & we talk it.\n"
    assert characters(tracked) == characters(original)
    root = etree.fromstring(unpack(tracked)["word/document.xml"])
    assert not root.findall(f".//{W}ins//{W}ins") and not root.findall(f".//{W}del//{W}t")


def test_changes_are_minimal_formatted_and_explained():
    document = docx.Document()
    document.add_paragraph("He ").add_run("have\tcat.").bold = True
    document.add_comment(document.paragraphs[0].runs[0], "Who?", author="Teacher")
    document.save(original := io.BytesIO())
    tracked = docx.Document(io.BytesIO(track(original.getvalue())))
    body = tracked.element.body
    assert body.xpath(".//w:del//w:delText/text()") == ["have"]
    assert body.xpath(".//w:ins/w:r[w:rPr/w:b]/w:t/text()") == ["has", "a "]
    assert len(body.xpath(".//w:r/w:tab")) == 1
    assert [(comment.author, comment.text) for comment in tracked.comments] == [
        ("Teacher", "Who?"),
        ("tfgec", 'Change "have" to "has".'),
        ("tfgec", 'Add the article "a" before "cat".'),
    ]
    ids = [str(comment.comment_id) for comment in tracked.comments]
    for mark in "commentRangeStart", "commentRangeEnd", "commentReference":
        assert body.xpath(f".//w:{mark}/@w:id") == ids


def test_tables_and_footnotes_are_corrected_and_other_parts_copied():
    sentence = f"<w:p>{run('He have it.')}</w:p>"
    original = word_file(
        f"<w:tbl><w:tr><w:tc>{sentence}</w:tc></w:tr></w:tbl>"
        '<w:p><w:r><w:footnoteReference w:id="2"/></w:r></w:p>',
        footnotes=f'<w:footnote w:id="2">{sentence}</w:footnote>',
    )
    tracked = track(original)
    assert read(tracked).document.source == "He has it.\n\u200b\nHe has it.\n"
    assert unpack(tracked)["word/document.xml"].count(b"commentReference") == 2
    assert b"comment" not in unpack(tracked)["word/footnotes.xml"]
    assert characters(tracked, "word/footnotes.xml") == characters(original, "word/footnotes.xml")
    assert unpack(tracked)["word/media/picture.png"] == b"\x89PNG"
    assert b"/word/comments.xml" in unpack(tracked)["[Content_Types].xml"]


@pytest.mark.parametrize(
    "inner",
    [
        f'<w:fldSimple w:instr="TITLE">{run("have")}</w:fldSimple>',
        f'<w:r><w:fldChar w:fldCharType="begin"/></w:r>{run("have")}'
        '<w:r><w:fldChar w:fldCharType="end"/></w:r>',
        run("have", '<w:rStyle w:val="VerbatimChar"/>'),
        run("have", "<w:vanish/>"),
    ],
)
def test_fields_code_and_hidden_text_are_left_alone(inner):
    document = read(word_file(f"<w:p>{run('He ')}{inner}{run(' it, she have.')}</w:p>")).document
    assert apply_edits(document.source, corrector(TABLE).check(document)).count("has") == 1


GOOD = word_file(f"<w:p>{run('He have it.')}</w:p>")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (GOOD[:-40], "damaged"),
        (b"", "damaged"),
        (pack({"content.xml": "<a/>"}), "not a Word document"),
        (word_file("<w:p>"), "damaged"),
        (word_file("<w:sdt>" * 300 + "</w:sdt>" * 300), "depth"),
        (
            pack({**unpack(GOOD), "word/document.xml": '<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>'}),
            "DOCTYPE",
        ),
        (b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "password"),
        (b"\xd0\xcf\x11\xe0" + "WordDocument".encode("utf-16-le"), "old Office file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_each_bad_file_has_its_own_message(data, cause):
    with pytest.raises(TfgecError, match=f"essay.docx: .*{cause}"):
        read(data)


@pytest.mark.parametrize("limit", ["MAX_UNPACKED", "MAX_XML", "MAX_NODES", "MAX_PARTS"])
def test_limits(monkeypatch, limit):
    monkeypatch.setattr(package, limit, 3)
    with pytest.raises(TfgecError, match="more than the limit"):
        read(GOOD)


@given(st.integers(0, len(GOOD) - 1), st.integers(0, 255))
def test_a_corrupt_byte_gives_a_result_or_a_message(offset, value):
    try:
        assert track(GOOD[:offset] + bytes([value]) + GOOD[offset + 1 :]).startswith(b"PK")
    except TfgecError as error:
        assert str(error).startswith("essay.docx")
