import os
import subprocess
import sys

BUILD_AND_RUN = """
import torch
from relweave.nn.gnn import LAYERS, GraphEncoder

for layer in [*LAYERS, *LAYERS]:
    encoder = GraphEncoder(layer, width=8, depth=2)
    encoder(torch.ones(2, 8), torch.tensor([[0], [1]])).sum().backward()
"""


def test_no_layer_leaves_a_temporary_file(tmp_path):
    environment = {**os.environ, "TMPDIR": str(tmp_path)}
    subprocess.run([sys.executable, "-c", BUILD_AND_RUN], env=environment, check=True)
    assert [path.name for path in tmp_path.rglob("*") if path.is_file()] == []
