import os
import shutil
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

CHECKOUT = Path(__file__).parent.parent
FOLDERS = ["slang_models", "modeling", "data_builders"]
USE = """
import modeling, slang_models, slang_models.train
from slang_models.cli import main
assert modeling.MINE and "installed" in slang_models.modeling.__file__
main(["tag", "--no-meanings", "ngl that new album is sick"])
"""


def test_the_wheel_is_whole_and_works_beside_a_users_modeling_py(tmp_path):
    source = tmp_path / "source"
    for folder in FOLDERS:
        shutil.copytree(CHECKOUT / folder, source / folder, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("setup.cfg", "pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(CHECKOUT / name, source)
    shutil.copytree(CHECKOUT / "requirements", source / "requirements")
    expected = {
        Path("slang_models" if folder != "slang_models" else "", path.relative_to(source)).as_posix()
        for folder in FOLDERS
        for path in (source / folder).rglob("*")
        if path.is_file()
    }
    subprocess.run([sys.executable, "-m", "build", "--wheel", "--no-isolation"], cwd=source, check=True)
    with ZipFile(next(source.glob("dist/*.whl"))) as wheel:
        assert {name for name in wheel.namelist() if ".dist-info/" not in name} == expected
        wheel.extractall(tmp_path / "installed")

    (tmp_path / "modeling.py").write_text("MINE = True\n")
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "installed")}
    output = subprocess.check_output([sys.executable, "-c", USE], cwd=tmp_path, env=environment, text=True)
    assert output == "[[ngl]] that new album is [[sick]]\n"
