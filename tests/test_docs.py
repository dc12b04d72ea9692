import re
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parent.parent
WITH_EXAMPLES = ("using", "glossary", "normalize", "neighbours", "moderation", "training")


@pytest.mark.parametrize("page", ["README", *(f"docs/{name}" for name in WITH_EXAMPLES)])
def test_python_examples_run(page):
    blocks = re.findall(r"```python\n(.*?)```", (CHECKOUT / f"{page}.md").read_text(encoding="utf-8"), re.DOTALL)
    assert blocks
    exec("\n".join(blocks), {})


@pytest.mark.parametrize("page", [*CHECKOUT.glob("*.md"), *CHECKOUT.glob("docs/*.md")], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]
