"""Imports run one way, private names stay private, and the package needs only NumPy to load."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[1] / "mlnotes"
LAYERS = [
    {"_language"},
    {"_checks", "_decimals", "_moved", "impurity"},
    {"_text"},
    {"information", "significance"},
    {"tables"},
    {"estimator", "datasets"},
    {"metrics"},
    {"evaluation"},
    {"discretize"},
    {"trees", "regression"},
    {"ensembles"},
    {"plots"},
    {"working"},
    {"practice"},
]
LEVEL = {name: level for level, names in enumerate(LAYERS) for name in names}
LEVEL |= {"Table": LEVEL["tables"], "read_table": LEVEL["tables"], "explain": LEVEL["working"]}
MODULES = sorted(
    ".".join(file.relative_to(PACKAGE).with_suffix("").parts) for file in PACKAGE.rglob("*.py")
)


def source(module):
    return PACKAGE.joinpath(*module.split(".")).with_suffix(".py").read_text(encoding="utf-8")


def imports(module):
    """What a module takes from the package, inside functions too."""
    names = []
    for node in ast.walk(ast.parse(source(module))):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, "a relative import would slip past this test"
            names += [f"{node.module}.{alias.name}" for alias in node.names]
    return {name.removeprefix("mlnotes.") for name in names if name.startswith("mlnotes.")}


@pytest.mark.parametrize("module", [module for module in MODULES if module != "__init__"])
def test_a_module_imports_only_from_below(module):
    home = module.partition(".")[0]
    upward = {
        name
        for name in imports(module)
        if (other := name.partition(".")[0]) != home and LEVEL[other] >= LEVEL[home]
    }
    # Jupyter asks the tree itself for its picture, so `Tree.to_svg` imports this when it is called.
    assert upward <= ({"plots.tree_svg"} if module == "trees.core.tree" else set())


def borrowed_private_names(code):
    """The `_names` that code imports, or uses on other objects and never on its own."""
    used, own = set(), {"_asdict", "_fields", "_make", "_replace"}  # public in a named tuple
    for node in ast.walk(ast.parse(code)):
        match node:
            case ast.Attribute(value=ast.Name("self" | "cls"), attr=name):
                own.add(name)
            case ast.Attribute(attr=name):
                used.add(name)
            case ast.Call(ast.Name("getattr" | "hasattr"), [_, ast.Constant(str(name)), *_]):
                used.add(name)
            case ast.ImportFrom(module=module, names=names) if module != "mlnotes":
                used.update(alias.name for alias in names)
    return {name for name in used - own if name.startswith("_") and not name.endswith("__")}


def test_each_way_to_borrow_a_private_name_is_seen():
    code = "from a import _b; m._c; m.d()._e = 1; hasattr(m, '_f'); self._g; other._g; m.__name__"
    assert borrowed_private_names(code) == {"_b", "_c", "_e", "_f"}


@pytest.mark.parametrize("package", ["working", "plots", "practice"])
def test_what_shows_a_model_uses_only_what_the_model_offers(package):
    borrowed = {
        f"{module}: {name}"
        for module in MODULES
        if module.startswith(f"{package}.")
        for name in borrowed_private_names(source(module))
    }
    assert not borrowed


def test_a_narrator_is_found_without_loading_those_of_other_methods():
    code = (
        "import sys; from mlnotes import explain; from mlnotes.trees import ID3\n"
        "explain(ID3().fit([['a'], ['b']], [0, 1])); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", code], encoding="utf-8").split()
    assert "mlnotes.working.trees.id3" in loaded
    assert not {"mlnotes.working.trees.c50", "mlnotes.working.regression"} & set(loaded)


def test_the_tree_engine_imports_no_algorithm():
    shared = {"core", "pruning"}
    used = {
        name
        for module in MODULES
        if module.startswith(("trees.core", "trees.pruning"))
        for name in imports(module)
    }
    assert {name.split(".")[1] for name in used if name.startswith("trees.")} <= shared


def test_importing_everything_loads_only_numpy():
    names = ", ".join(f"mlnotes.{module}".removesuffix(".__init__") for module in MODULES)
    code = (
        f"import sys; before = set(sys.modules); import {names}\n"
        "loaded = {name.partition('.')[0] for name in set(sys.modules) - before}\n"
        "print(*sorted(n for n in loaded - sys.stdlib_module_names if 'cython' not in n))"
    )
    result = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, encoding="utf-8", check=True
    )
    assert result.stdout.split() == ["mlnotes", "numpy"]
