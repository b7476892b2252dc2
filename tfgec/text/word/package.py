"""The zip of XML parts that a `.docx` file is."""

import io
import posixpath
import shutil
import zipfile
import zlib
from typing import IO

from lxml import etree

from tfgec.errors import TfgecError

MAX_UNPACKED = 1 << 30
MAX_XML = 64 << 20
MAX_NODES = 4_000_000
MAX_PARTS = 10_000

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
Element = etree._Element
_RELATIONSHIPS = "{http://schemas.openxmlformats.org/package/2006/relationships}"
_TYPES = "{http://schemas.openxmlformats.org/package/2006/content-types}"
_RELATION = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/"
_CONTENT = "application/vnd.openxmlformats-officedocument.wordprocessingml.{}+xml"
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError)


class Package:
    """Parses parts on demand. Saving rewrites those, and copies all others as they are."""

    def __init__(self, data: bytes) -> None:
        try:
            self._zip = zipfile.ZipFile(io.BytesIO(data))
        except _ZIP_ERRORS as error:
            raise _damaged(error) from error
        entries = self._zip.infolist()
        if len(entries) > MAX_PARTS or sum(entry.file_size for entry in entries) > MAX_UNPACKED:
            limits = f"{MAX_PARTS:,} parts and {MAX_UNPACKED >> 20} MB"
            raise TfgecError(f"unpacks to more than the limit of {limits}")
        self._parts: dict[str, Element] = {}
        self._xml_left = MAX_XML
        self._nodes_left = MAX_NODES
        self.main = self._related("", "officeDocument") or ""
        root = self.part(self.main).tag if self.main else ""
        if "purl.oclc.org" in str(root):
            raise TfgecError("this is a Strict Open XML file; save it as a plain Word Document")
        if root != f"{W}document":
            raise TfgecError("this is a zip archive, but not a Word document; save it as .docx")

    def part(self, name: str) -> Element:
        if name not in self._parts:
            self._parts[name] = self._parse(name)
        return self._parts[name]

    def related(self, kind: str) -> Element | None:
        """Give the main part's `footnotes`, `comments` or the like, if it has them."""
        name = self._related(self.main, kind)
        return self.part(name) if name else None

    def add(self, kind: str) -> Element:
        """Give the main part new, empty `comments` or the like."""
        name = posixpath.join(posixpath.dirname(self.main), f"{kind}.xml")
        types = self.part("[Content_Types].xml")
        if all(entry.get("PartName") != f"/{name}" for entry in types):
            content = _CONTENT.format(kind)
            etree.SubElement(types, f"{_TYPES}Override", PartName=f"/{name}", ContentType=content)
        link = {"Id": f"rIdTfgec{kind}", "Type": _RELATION + kind, "Target": f"{kind}.xml"}
        etree.SubElement(self._relationships(self.main), f"{_RELATIONSHIPS}Relationship", link)
        self._parts[name] = etree.Element(W + kind, nsmap={"w": W[1:-1]})
        return self._parts[name]

    def save(self) -> bytes:
        output = io.BytesIO()
        with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as archive:
            for name in dict.fromkeys([*self._zip.namelist(), *self._parts]):
                if name in self._parts:
                    tree = self._parts[name].getroottree()
                    archive.writestr(name, etree.tostring(tree, encoding="UTF-8", standalone=True))
                    continue
                with archive.open(name, "w") as target:
                    self._copy(name, target)
        return output.getvalue()

    def _copy(self, name: str, target: IO[bytes]) -> None:
        entry = self._zip.getinfo(name)
        if entry.flag_bits & 1:
            raise TfgecError("this file is protected by a password; save a copy without one")
        if entry.compress_type not in {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}:
            raise _damaged(f"{name} is packed in a way that Word does not use")
        try:
            with self._zip.open(entry) as source:
                shutil.copyfileobj(source, target)
        except _ZIP_ERRORS as error:
            raise _damaged(error) from error

    def _parse(self, name: str) -> Element:
        if name not in self._zip.namelist():
            raise _damaged(f"{name} is missing")
        self._xml_left -= self._zip.getinfo(name).file_size
        if self._xml_left < 0:
            raise TfgecError(f"unpacks to more than the limit of {MAX_XML >> 20} MB of XML")
        buffer = io.BytesIO()
        self._copy(name, buffer)
        data = buffer.getvalue()
        self._nodes_left -= data.count(b"<") - data.count(b"</") + data.count(b"=")
        if self._nodes_left < 0:
            raise TfgecError(
                f"has more than the limit of {MAX_NODES:,} XML elements and attributes"
            )
        try:
            # The parser itself refuses nesting deeper than 256.
            root = etree.fromstring(data, etree.XMLParser(resolve_entities=False))
        except etree.XMLSyntaxError as error:
            raise _damaged(f"{name}: {error.msg}") from error
        if root.getroottree().docinfo.doctype:
            raise _damaged(f"{name} has a DOCTYPE, which Word forbids")
        return root

    def _relationships(self, owner: str) -> Element:
        folder, file = posixpath.split(owner)
        name = posixpath.join(folder, "_rels", f"{file}.rels")
        if name not in self._zip.namelist():
            empty = f'<Relationships xmlns="{_RELATIONSHIPS[1:-1]}"/>'
            self._parts.setdefault(name, etree.fromstring(empty))
        return self.part(name)

    def _related(self, owner: str, kind: str) -> str | None:
        for link in self._relationships(owner):
            if link.get("Type", "").endswith(f"/{kind}"):
                path = posixpath.join("/", posixpath.dirname(owner), link.get("Target", ""))
                return posixpath.normpath(path).lstrip("/")
        return None


def _damaged(cause: object) -> TfgecError:
    return TfgecError(f"this Word file is damaged ({cause})")
