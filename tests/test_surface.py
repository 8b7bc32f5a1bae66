import ast
from pathlib import Path

import tourmodel as tm


def test_type_checkers_see_the_same_names_as_programs():
    nodes = ast.walk(ast.parse(Path(tm.__file__).read_text(encoding="utf-8")))
    imports = [node for node in nodes if isinstance(node, ast.ImportFrom) and "tourmodel" in node.module]
    declared = {alias.name: node.module for node in imports for alias in node.names if not alias.asname}
    assert declared == {name: getattr(tm, name).__module__ for name in tm.__all__}
