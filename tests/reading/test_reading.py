"""Files as people and spreadsheets save them."""

import gzip
import json
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from openpyxl import Workbook
from pyarrow import DictionaryArray, Table, parquet

from slang_models.reading import streams
from slang_models.reading.labelled import Names, read_post_rows, read_span_rows
from slang_models.reading.streams import Source
from slang_models.reading.texts import read_texts

ROWS = [{"id": "007", "text": 'so, "lit";\nfr'}, {"id": "NA", "text": "null"}, {"id": "3", "text": "=草 lol"}]
EXPECTED = [(row["text"], {"id": row["id"]}) for row in ROWS]
CSV = 'id,text\n007,"so, ""lit"";\nfr"\nNA,null\n3,=草 lol\n'
JSONL = "".join(json.dumps(row) + "\n" for row in ROWS)


@pytest.fixture
def saved(tmp_path):
    def save(name, content, **options):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return Source(str(tmp_path / name), **options)

    return save


def unplaced(rows):
    return [{"text": row["text"], "spans": row["spans"]} for row in rows]


def separated(separator):
    return (
        CSV.replace("id,", f"id{separator}")
        .replace("7,", f"7{separator}")
        .replace("A,", f"A{separator}")
        .replace("3,", f"3{separator}")
    )


SAME_ROWS = {
    "clean.csv": CSV,
    "upper.CSV": CSV.replace("text", " Text "),
    "semicolons.csv": separated(";"),
    "hint.csv": "sep=;\n" + separated(";"),
    "tabs.csv": separated("\t"),
    "tabs.tsv": separated("\t"),
    "bom-crlf.csv": "\ufeff" + CSV.replace("\n", "\r\n").replace(";\r\n", ";\n"),
    "title.csv": "My export,\n\n" + CSV.replace("null\n", "null\n,\n\n") + "\n\n",
    "groups.csv": "Who,,What\n" + CSV,
    "trailing.csv": CSV.replace("\n", ",\n").replace(";,\n", ";\n"),
    "zipped.csv.gz": gzip.compress(CSV.encode()),
    "lines.jsonl": "\ufeff" + JSONL.replace("\n", "\r\n\r\n"),
    "lines.json": JSONL,
    "list.json": json.dumps(ROWS, indent=2),
    "wrapped.json": json.dumps({"count": 3, "comments": ROWS}),
}


@pytest.mark.parametrize("name", SAME_ROWS)
def test_each_way_of_saving_gives_the_same_rows(saved, name):
    assert list(read_texts(saved(name, SAME_ROWS[name]))) == EXPECTED


def test_parquet_and_xlsx(tmp_path):
    parquet.write_table(Table.from_pylist(ROWS), tmp_path / "in.parquet")
    book = Workbook()
    book.active.append(["Notes"])
    sheet = book.create_sheet()
    for row in (["My export"], [], ["id", "TEXT"], *(list(row.values()) for row in ROWS), []):
        sheet.append(row)
    book.save(tmp_path / "in.xlsx")
    for name in ("in.parquet", "in.xlsx"):
        assert list(read_texts(Source(str(tmp_path / name)))) == EXPECTED


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "cp932", "cp1252"])
def test_another_encoding_is_named_or_read_rightly(saved, encoding):
    text = "café" if encoding == "cp1252" else "lol" if encoding == "utf-16-le" else "草"
    content = f"text\r\n{text}\r\n".encode(encoding)
    with pytest.raises(ValueError, match="--encoding"):
        list(read_texts(saved("in.csv", content)))
    assert list(read_texts(saved("in.csv", content, encoding=encoding))) == [(text, {})]


@pytest.mark.parametrize(
    ("name", "content", "texts"),
    [
        (
            "one.csv",
            'comment\nwell, lol; ok\n"quoted, too"\n"hi" he said\ntext\n',
            ["well, lol; ok", "quoted, too", '"hi" he said', "text"],
        ),
        ("titled.csv", "Comments of March 3\n\ncomment\nlol\n", ["lol"]),
        ("index.csv", ",kind,body\n0,text,lol\n1,photo,ok\n", ["lol", "ok"]),
        ("middle.csv", "message\nlol\ntext\nok\n", ["lol", "text", "ok"]),
        ("open.csv", 'id,text\n1,"lol\n2,ok\n', ['"lol', "ok"]),
        ("pair.tsv", 'id\ttext\n1\t"so\n2\tok\n3\tsize 9"\n', ['"so', "ok", 'size 9"']),
        ("nul.csv", "id,text\n1,a\0b\n", ["a\0b"]),
        ("like.js", 'window.YTD.like.part0 = [{"like": {"id": "1", "full_text": "lol"}}]', ["lol"]),
        ("RC_dump", '{"id": "1", "body": "lol"}\n{"id": "2", "body": "ok"}\n', ["lol", "ok"]),
        ("RC_dump.zst", streams._zstd.compress(b'{"id": "1", "body": "lol"}\n'), ["lol"]),
        ("chat.json", '{"name": "x", "messages": [{"text": ["go ", {"type": "bold", "text": "on"}]}]}', ["go on"]),
        ("raw.tsv", 'id\ttext\n1\t"lol\n2\tok\n3\t"a" b\n', ['"lol', "ok", '"a" b']),
        ("short-title.csv", "Export\n\ncomment,\nlol,\n", ["lol"]),
        ("strings.json", '["lol", null]', ["lol", ""]),
        ("empty.csv", "", []),
    ],
)
def test_no_text_is_lost(saved, name, content, texts):
    assert [text for text, _ in read_texts(saved(name, content))] == texts


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("in.csv", "kind;said\ntext;lol\n", "'kind', 'said'. Name one with --text-column"),
        ("in.csv", "that was so lit\nlol\n", "If it has no header"),
        ("in.csv", "終電逃した\n草\n", "If it has no header"),
        ("in.json", '{"text": "a", "replies": [{"text": "b"}]}', "'text', 'replies.text'"),
        ("in.csv", "id,text\n1,ok\n2,well, lol\n", "Line 3 .* more cells than the header"),
        ("in.jsonl", '{"text": "a"}\n{"text": \n', "Line 2 .* not JSON"),
        ("in.jsonl", '{"text": "a"}\n{"body": "b"}\n', "Line 2 .* has no 'text'"),
        ("in.jsonl", '{"id": "1"}\n{"id": "2", "text": "b"}\n', "Line 2 .* the first row lacks"),
        ("in.jsonl", '{"text": ["a"]}\n', "list where its text"),
        ("in.json", '{"text": {"0": "a", "1": "b"}}', "'text.0', 'text.1'"),
        ("in.txt.gz", gzip.compress(b"lol\n" * 99, mtime=0)[:-9], "not a whole compressed"),
        ("in.parquet", "text", "not a whole Parquet"),
        ("in.xlsx", "text", "not an xlsx"),
        ("in.xls", "text", "Save it as"),
    ],
)
def test_a_doubtful_file_gets_a_message(saved, name, content, message):
    with pytest.raises(ValueError, match=message):
        list(read_texts(saved(name, content)))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("in.jsonl", '{"text": "no cap ok", "spans": [{"start": 0, "end": 7, "type": "new_sense"}]}'),
        ("in.jsonl", '{"tokens": ["no", "cap", "ok"], "ner_tags": ["B-NEW_SENSE", "E-NEW_SENSE", "O"]}'),
        ("in.csv", "Sentence;Spans\nno cap ok;[(0, 6, 'NEW_SENSE')]\n"),
        ("in.conll", "-DOCSTART- O\n\n# text = no cap ok\nno\tDT\tI-NEW_SENSE\r\ncap NN I-NEW_SENSE\nok\tO"),
    ],
)
def test_labelled_rows_have_one_form(saved, name, content):
    rows = read_span_rows(saved(name, content), Names(["NEW_SENSE"]))
    assert unplaced(rows) == [{"text": "no cap ok", "spans": [{"start": 0, "end": 6, "type": "NEW_SENSE"}]}]


def test_japanese_tokens_get_no_spaces(saved):
    rows = read_span_rows(saved("in.conll", "それ O\nで O\n草 B-X\n"), Names([]))
    assert unplaced(rows) == [{"text": "それで草", "spans": [{"start": 3, "end": 4, "type": "X"}]}]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("in.jsonl", '\n{"text": "lol", "spans": [[1, 4, "X"]]}', "Line 2 .* outside the text"),
        ("in.jsonl", '{"text": "lol", "spans": [[0, 2, "X"], [1, 3, "X"]]}', "Line 1 .* overlap"),
        ("in.jsonl", '{"text": "lol", "spans": [[0, 2]]}', "Line 1 .* type is missing"),
        ("in.jsonl", '{"text": "lol", "spans": [[0, 1.5, "X"]]}', "whole numbers"),
        ("in.jsonl", '{"text": "lol", "slang": []}', "has no 'spans'"),
        ("in.csv", "text,spans\nlol,lol\n", "Line 2 .* list of objects"),
        ("in.conll", "ok O\n\nso O\nlol SLANG\n", "Line 3 .* 'SLANG' of 'lol' is unknown"),
        ("in.jsonl", "", "has no rows"),
    ],
)
def test_a_bad_row_is_named_with_its_line(saved, name, content, message):
    with pytest.raises(ValueError, match=message):
        read_span_rows(saved(name, content), Names([]))


def test_labels_are_matched_in_any_case_and_a_blank_is_no_label(saved, caplog):
    rows = read_post_rows(saved("in.csv", "text,label\na,Ｈate. \nb,Spam\nc,\nd,SPAM\n"), Names(["hate"]), types={})
    assert [row["label"] for row in rows] == ["hate", "Spam", "Spam"]
    assert "The first: Line 4" in caplog.text


def test_only_an_empty_list_means_no_slang(saved):
    assert [row["text"] for row in read_span_rows(saved("in.csv", "text,spans\na,\nb,[]\nc, \n"), Names([]))] == ["b"]
    answers = "\n".join(
        json.dumps({"text": answer, "spans": [], "answer": answer}) for answer in ("reject", "accept", "ignore")
    )
    assert [row["text"] for row in read_span_rows(saved("in.jsonl", answers), Names([]))] == ["accept"]


def test_english_tokens_keep_their_spaces_beside_a_wide_mark(saved):
    (row,) = read_span_rows(saved("in.conll", "so O\nfun B-X\n！ O\n"), Names([]))
    assert row["text"] == "so fun ！"


def test_a_dotted_path_reaches_nested_texts(saved):
    content = json.dumps({"kind": "x", "items": [{"top": {"shown": text, "by": "me"}} for text in ("a", "b")]})
    for path in ("items.top.shown", "top.shown"):
        assert [text for text, _ in read_texts(saved("in.json", content, text_column=path))] == ["a", "b"]


def test_every_sheet_is_read_or_named(tmp_path, caplog):
    book = Workbook()
    for title in ("May", "June", "Old"):
        sheet = book.create_sheet(title)
        sheet.append(["text"])
        sheet.append([f"in {title}"])
    sheet.sheet_state = "hidden"
    book.save(path := tmp_path / "in.xlsx")
    assert list(read_texts(Source(str(path)))) == [(f"in {title}", {"sheet": title}) for title in ("May", "June")]
    assert "'Old'" in caplog.text
    book["June"].append(['=CONCAT("a", "b")'])
    book.save(path)
    with pytest.raises(ValueError, match=r"Row 3 .*'June' has a formula"):
        list(read_texts(Source(str(path))))


def test_a_repeated_parquet_column_is_kept(tmp_path):
    parquet.write_table(Table.from_arrays([["lol"], ["x"], ["y"]], ["text", "n", "n"]), tmp_path / "in.parquet")
    assert list(read_texts(Source(str(tmp_path / "in.parquet")))) == [("lol", {"n": "x", "n 3": "y"})]


def test_a_file_that_unpacks_to_too_much_is_refused(saved, tmp_path, monkeypatch):
    with ZipFile(tmp_path / "in.xlsx", "w", ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", bytes(40_000_000))
    repeated = DictionaryArray.from_arrays([0] * 5000, ["a" * 20_000_000])
    parquet.write_table(Table.from_arrays([repeated], ["text"]), tmp_path / "in.parquet", compression="zstd")
    for name in ("in.xlsx", "in.parquet"):
        with pytest.raises(ValueError, match="100 times its size"):
            list(read_texts(Source(str(tmp_path / name))))
    monkeypatch.setattr(streams, "LARGEST_FILE", 1000)
    with pytest.raises(ValueError, match="once unpacked"):
        list(read_texts(saved("in.parquet.gz", gzip.compress(bytes(2000)))))
