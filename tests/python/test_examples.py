import pathlib
import re
import subprocess

import numpy as np
import pytest

import mdn
from support import ROOT, run_python

EXAMPLES = ROOT / "examples"


def numbers_in(text):
    return [float(number) for number in re.findall(r"-?\d+\.?\d*", text)]


@pytest.mark.parametrize("page", ["docs/python.md", "README.md"])
def test_the_manual_runs(page, tmp_path):
    code = subprocess.check_output([ROOT / "tests/support/blocks", "python", ROOT / page])
    assert b"mdn.fit" in code
    run_python("-W", "error", "-c", code.decode(), cwd=tmp_path)


def test_the_workflow_finds_both_kinds_of_journey():
    lines = run_python(EXAMPLES / "python" / "workflow.py").splitlines()
    spans = [numbers_in(line) for line in lines if line.startswith("Expect")]
    np.testing.assert_allclose(np.mean(spans, axis=1), [50, 110], atol=3)


def test_cffi_finds_the_interval():
    output = run_python(EXAMPLES / "python" / "with_cffi.py", mdn.library_path())
    np.testing.assert_allclose(numbers_in(output)[1:], [0.84, 1.16], atol=0.06)


def test_a_pytorch_model_is_deployed_in_c(tmp_path):
    pytest.importorskip("torch")
    pytest.importorskip("safetensors")
    assert run_python(EXAMPLES / "pytorch" / "train.py", tmp_path).count("within") == 2
    deploy = pathlib.Path(mdn.library_path()).parents[1] / "examples" / "deploy"
    output = subprocess.check_output([deploy, tmp_path / "model.safetensors", "0"], text=True)
    modes = mdn.load(tmp_path / "model.safetensors").predict([0]).modes().values[0]
    np.testing.assert_allclose(numbers_in(output)[::2], modes, atol=0.01)
