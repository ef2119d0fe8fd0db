import re
import shutil

import pytest

from tools.site.node import SITE
from tools.site.tabs import tab_slots


def test_one_new_file_gives_a_view_its_tab(tmp_path):
    views = shutil.copytree(SITE / "src" / "views", tmp_path / "views")
    (views / "mine").mkdir()
    view = views / "mine" / "index.js"
    tags = ["title Q&A", 'lede Say "why".', "place 11", "editor", "opens poll quiz"]
    tags += ["parameters price q", "own column"]
    view.write_text("/**\n" + "".join(f" * @{tag}\n" for tag in tags) + " */")
    first, second, third, *_ = re.findall("<a .*?</a>", tab_slots(views)["tabs"])
    assert re.search('data-editor .*aria-current="page">Compare</a>', first)
    assert second == (
        '<a href="#view=mine" data-view="mine" data-lede="Say &quot;why&quot;." data-editor'
        ' data-opens="poll quiz" data-parameters="price q" data-own="column">Q&amp;A</a>'
    )
    assert "data-editor" not in third
    assert "data-opens" not in first

    view.write_text("/**\n * @title Mine\n */\n/**\n * @lede Too late.\n */")
    with pytest.raises(LookupError, match=r"index\.js has no @lede"):
        tab_slots(views)


def test_a_view_declares_each_parameter_that_it_names():
    """One that it did not would be missing from its links."""
    naming = r'(?:state\.(?:get|list|positive|setInList)|parameterField|amountField)\("(\w+)"'
    of_the_page = {"train", "draft"}
    named = set()
    for tab in re.findall("<a .*?>", tab_slots()["tabs"]):
        data = dict(re.findall(r'data-(\w+)="(.*?)"', tab))
        declared = f"{data.get('parameters', '')} {data.get('own', '')}".split()
        for path in (SITE / "src" / "views" / data["view"]).glob("*.js"):
            found = set(re.findall(naming, path.read_text(encoding="utf-8")))
            assert found - of_the_page <= set(declared), path
            named |= found
    assert named >= {"template", "find", "special"}


def test_no_view_imports_from_another():
    views = SITE / "src" / "views"
    # Any relative path in quotes: static and dynamic imports, types in comments, and CSS.
    imports = [
        (path, (path.parent / target).resolve())
        for path in views.glob("*/**/*.*")
        for target in re.findall(r"""["'`](\.\.?/[^"'`]+)""", path.read_text(encoding="utf-8"))
    ]
    among_views = [
        (path.relative_to(views), target.relative_to(views))
        for path, target in imports
        if target.is_relative_to(views)
    ]
    assert among_views
    assert [(one, other) for one, other in among_views if one.parts[0] != other.parts[0]] == []
