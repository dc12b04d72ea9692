import re
from html.parser import HTMLParser

import pytest

import slang_models
from slang_models.cli import main
from slang_models.reports import summaries
from slang_models.reports.pages import slang_page

MARKUP = "<script>alert(1)</script><img src=\"x\" onerror='y'> $a$"


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.tags, self.attributes, self.text = set(), set(), ""
        self.feed(source)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes.update(name for name, _ in attributes)

    def handle_data(self, data):
        self.text += f"{data}|"


def report(tmp_path, texts, *flags):
    (tmp_path / "<b>.txt").write_text("\n".join(texts), encoding="utf-8")
    assert main(["report", str(tmp_path / "<b>.txt"), "--output", str(tmp_path / "out.html"), *map(str, flags)]) == 0
    page = Page((tmp_path / "out.html").read_text(encoding="utf-8"))
    assert not page.tags & {"script", "img", "link"}
    assert not page.attributes & {"src", "href", "onerror"}
    return page.text


def test_a_slang_report_counts_terms_and_keeps_markup_as_text(tmp_path):
    (tmp_path / "own.csv").write_text('term,meaning\nlol,"""><img src=x>"\n')
    text = report(
        tmp_path, [f"LOL {MARKUP}", "lollll ok", "", "the door is shut", "ガチで草"], "--glossary", tmp_path / "own.csv"
    )
    assert "75.0%|of 4 texts" in text
    assert 'lol|2|"><img src=x>|' in text
    assert MARKUP in text
    assert "Slang in <b>.txt" in text


def test_a_moderation_report_has_counts_and_the_worst_posts(tmp_path):
    text = report(tmp_path, ["kal milte hain", "tu bahut kamina hai saale <img>"], "--model", "hinglish-abuse-lstm")
    assert re.search(r"benign\|1\|50.0%.*abusive\|1\|50.0%.*hate\|0\|0.0%", text, re.DOTALL)
    assert re.search(r"Reasons.*INSULT\|1\|.*kamina.*bahut \|kamina\|INSULT.* <img>", text, re.DOTALL)
    assert "kal milte" not in text


def test_a_long_post_is_cut_down_to_its_reason(tmp_path):
    text = report(tmp_path, ["chai pi lo. " * 200 + "abe harami"], "--model", "hinglish-abuse-lstm")
    assert "abe |harami|INSULT" in text and text.count("chai pi lo") < 40


def test_terms_that_the_glossary_lacks_are_listed_in_bounded_memory(monkeypatch):
    monkeypatch.setattr(summaries, "_MOST_TERMS", 10)
    words = [word for at in range(99) for word in ("Zorp", f"w{at}")]
    unlisted = {"start": 0, "type": "X", "score": 0.9, "term": None, "meaning": None}
    spans = ([{"end": len(word), "word": word, **unlisted}] for word in words)
    results = ({"text": own[0]["word"], "language": "en", "has_slang": True, "spans": own} for own in spans)
    summary = summaries.summarise_slang(results)
    assert len(summary.terms) <= 10
    assert re.search(r"Not in the glossary.*zorp\|99\|", Page(slang_page(summary, "x")).text, re.DOTALL)


def test_a_notebook_shows_the_same_marks(english):
    page = Page(slang_models.highlight(english.detect([f"lol {MARKUP}"], meanings=True))._repr_html_())
    assert page.tags == {"div", "p", "mark"}
    assert page.text.replace("|", "") == f"lol {MARKUP}"
    with pytest.raises(TypeError, match="detect"):
        slang_models.highlight(english("lol"))
