import re
from pathlib import Path
from pkgutil import resolve_name


def test_every_deferred_name_is_a_function():
    sources = (path for package in ("core", "gui") for path in Path(package).rglob("*.py"))
    text = "".join(path.read_text("utf-8") for path in sources)
    names = re.findall(r'Deferred\(\s*"([^"]+)"', text)
    assert len(names) == text.count("Deferred(") > 20
    assert all(callable(resolve_name(name)) for name in names)
