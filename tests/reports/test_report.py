import re
from html.parser import HTMLParser

import pytest

import slang_models
from slang_models.cli import main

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


def report(tmp_path, texts, *flags, name="<b>.txt"):
    (tmp_path / name).write_text("\n".join(texts), encoding="utf-8")
    assert main(["report", str(tmp_path / name), "--output", str(tmp_path / "out.html"), *map(str, flags)]) == 0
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


def test_a_report_shows_change_and_groups(tmp_path):
    rows = [
        f"2024-0{1 + at // 100}-01,{'<i>' if at % 2 else 'b'},{text}"
        for at in range(300)
        for text in ["lmao no" if at < 100 else "tbh no" if at >= 200 else "idk then" if at % 2 else "no"]
    ]
    flags = "--date-column", "day", "--group-column", "team"
    text = report(tmp_path, ["day,team,text", *rows], *flags, name="in.csv")
    rising, fading, groups = re.search(r"Rising(.*)Fading(.*)group apart(.*)Top terms", text, re.DOTALL).groups()
    assert re.search(r"tbh\| \|0 → 1000", rising) and "lmao" not in rising
    assert re.search(r"lmao\| \|1000 → 0", fading) and "tbh" not in fading
    assert re.search(r"<i>.*idk\| \|333 against 0", groups, re.DOTALL) and "tbh" not in groups


def test_swearing_is_masked_unless_asked_for(tmp_path):
    texts = ["tbh this shit is fucking great", "lol what a shitshow", "idk, " + "so " * 21 + "motherfucker is long"]
    assert not re.search("shit|fuck", report(tmp_path, texts, "--kinds", "abbreviation"))
    assert not re.search("shit|fuck", report(tmp_path, texts))
    assert "this shit is fucking great" in report(tmp_path, texts, "--no-mask")


def test_a_notebook_shows_the_same_marks(english):
    page = Page(slang_models.highlight(english.detect([f"lol {MARKUP}"], meanings=True))._repr_html_())
    assert page.tags == {"div", "p", "mark"}
    assert page.text.replace("|", "") == f"lol {MARKUP}"
    with pytest.raises(TypeError, match="detect"):
        slang_models.highlight(english("lol"))
