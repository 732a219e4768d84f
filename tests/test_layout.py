import ast

import pytest


def imported_modules(file):
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module, [each.name for each in node.names]
        elif isinstance(node, ast.Import):
            yield from ((each.name, []) for each in node.names)


@pytest.fixture(scope="module")
def published(root):
    """The names that each plugin package lists in its `__init__.pyi`."""
    return {
        ".".join(stub.parent.relative_to(root / "plugins").parts): {
            each.name
            for node in ast.parse(stub.read_bytes()).body
            if isinstance(node, ast.ImportFrom)
            for each in node.names
        }
        for stub in root.glob("plugins/**/__init__.pyi")
    }


def test_plugins_use_one_another_only_through_published_names(root, published):
    inner = [
        (file.name, module)
        for file in root.glob("plugins/**/*.py")
        for module, names in imported_modules(file)
        if module.startswith("standoff_")
        and module.partition(".")[0] != file.relative_to(root / "plugins").parts[0]
        and not (module in published and published[module].issuperset(names))
    ]
    assert inner == []
