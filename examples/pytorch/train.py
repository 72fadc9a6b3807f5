"""Trains in PyTorch, and makes FOLDER/model.safetensors for deploy.c. usage: train.py FOLDER"""

import pathlib
import sys

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, distributions, nn

import mdn

COMPONENTS, WIDTH, MIN_SCALE = 3, 32, 1e-3


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.trunk = nn.Sequential(
            nn.Linear(1, WIDTH), nn.Tanh(), nn.Linear(WIDTH, WIDTH), nn.Tanh()
        )
        self.pi, self.mu, self.sigma = (nn.Linear(WIDTH, COMPONENTS) for _ in range(3))

    def forward(self, x: Tensor) -> distributions.Distribution:
        hidden = self.trunk(x)
        return mixture(self.pi(hidden), self.mu(hidden), self.sigma(hidden))


def mixture(logits: Tensor, means: Tensor, raw_scales: Tensor) -> distributions.Distribution:
    normals = distributions.Normal(means, nn.functional.softplus(raw_scales) + MIN_SCALE)
    return distributions.MixtureSameFamily(distributions.Categorical(logits=logits), normals)


def read_back(path: pathlib.Path, x: Tensor) -> distributions.Distribution:
    """Runs libmdn's file in PyTorch. It holds plain layers, the last of them the fused heads."""
    tensors = load_file(path)
    *hidden, head = (
        (tensors[f"members.0.layers.{i}.weight"], tensors[f"members.0.layers.{i}.bias"])
        for i in range(3)
    )
    for layer in hidden:
        x = nn.functional.linear(x, *layer).tanh()
    return mixture(*nn.functional.linear(x, *head).split(COMPONENTS, dim=1))


folder = pathlib.Path(sys.argv[1])
torch.manual_seed(1)
torch.set_num_threads(1)

# A sine on its side: several values of y fit one x.
y = 20 * torch.rand(1000) - 10
x = (7 * torch.sin(0.75 * y) + 0.5 * y + torch.randn(1000))[:, None]
scaled_x, scaled_y = (x - x.mean()) / x.std(), (y - y.mean()) / y.std()

network = Network()
adam = torch.optim.Adam(network.parameters(), 0.01)
for _ in range(500):
    adam.zero_grad()
    loss = -network(scaled_x).log_prob(scaled_y).mean()
    loss.backward()
    adam.step()
save_file(network.state_dict(), folder / "weights.safetensors")

model = mdn.import_torch(
    folder / "weights.safetensors",
    activation="tanh",
    scale_function="softplus",
    min_scale=MIN_SCALE,
    input_mean=x.mean(dim=0),
    input_std=x.std(dim=0),
    target_mean=[y.mean()],
    target_std=[y.std()],
)
model.save(folder / "model.safetensors")

ours = torch.from_numpy(model.predict(x.numpy()).log_prob(y.numpy()))
for name, theirs in (
    ("the trained network", network(scaled_x)),
    ("libmdn's file", read_back(folder / "model.safetensors", scaled_x)),
):
    gap = (theirs.log_prob(scaled_y) - y.std().log() - ours).abs().max().item()
    print(f"PyTorch on {name}: log densities within {gap:.1e} of libmdn's")
    assert gap < 1e-4
