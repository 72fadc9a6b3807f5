"""Writes the state dicts in torch/, and PyTorch's own log densities for them in torch/cases.json."""

import json
from pathlib import Path

import torch
from safetensors.torch import save_file
from torch import nn
from torch.distributions import Categorical, Independent, MixtureSameFamily, Normal
from torch.nn import functional

FOLDER = Path(__file__).with_name("torch")
K = 3


class ThreeHeads(nn.Module):
    """Two targets, scaling constants in the description, and layers numbered past 9."""

    description = {
        "activation": "relu",
        "scale_function": "softplus",
        "min_scale": 1e-3,
        "inputs": ["a", "b"],
        "targets": ["u", "v"],
        "input_mean": [1.5, -2],
        "input_std": [0.5, 3],
        "target_mean": [10, -1],
        "target_std": [4, 0.25],
    }

    def __init__(self) -> None:
        super().__init__()
        layers = [nn.Linear(2 if i == 0 else 5, 5) for i in range(6)]
        self.backbone = nn.Sequential(*(part for layer in layers for part in (layer, nn.ReLU())))
        self.pi, self.fc_mu, self.sigma_head = nn.Linear(5, K), nn.Linear(5, 6), nn.Linear(5, 6)

    def forward(self, x: torch.Tensor) -> tuple[torch.Tensor, ...]:
        def constant(key: str) -> torch.Tensor:
            return torch.tensor(self.description[key])

        h = self.backbone((x - constant("input_mean")) / constant("input_std"))
        means = self.fc_mu(h).view(-1, K, 2) * constant("target_std") + constant("target_mean")
        scales = functional.softplus(self.sigma_head(h)).view(-1, K, 2) + 1e-3
        return self.pi(h), means, scales * constant("target_std")


class Fused(nn.Module):
    """One head that is the last numbered layer, with no scaling."""

    description = {"activation": "tanh", "scale_function": "exp"}

    def __init__(self) -> None:
        super().__init__()
        self.fc1, self.fc2, self.fc3 = nn.Linear(2, 7), nn.Linear(7, 4), nn.Linear(4, 3 * K)

    def forward(self, x: torch.Tensor) -> tuple[torch.Tensor, ...]:
        logits, means, raw = self.fc3(self.fc2(self.fc1(x).tanh()).tanh()).chunk(3, dim=1)
        return logits, means[..., None], raw.exp()[..., None]


class Reordered(nn.Module):
    """A fused head in another order and layout, and buffers."""

    description = {
        "activation": "silu",
        "scale_function": "exp",
        "order": ["means", "scales", "logits"],
        "layout": "targets_first",
        "targets": ["u", "v"],
        "input_mean": "centre",
        "ignore": ["steps"],
    }

    def __init__(self) -> None:
        super().__init__()
        self.input, self.hidden, self.head = nn.Linear(2, 6), nn.Linear(6, 6), nn.Linear(6, 5 * K)
        self.register_buffer("centre", torch.tensor([0.25, -1.0]))
        self.register_buffer("steps", torch.tensor(7))

    def forward(self, x: torch.Tensor) -> tuple[torch.Tensor, ...]:
        h = functional.silu(self.hidden(functional.silu(self.input(x - self.centre))))
        means, raw, logits = self.head(h).split([2 * K, 2 * K, K], dim=1)
        return logits, means.view(-1, 2, K).mT, raw.exp().view(-1, 2, K).mT


def make_case(name: str, network: nn.Module, dtype: torch.dtype) -> dict[str, object]:
    for parameter in network.parameters():
        nn.init.normal_(parameter, std=0.55)
    save_file(network.to(dtype).state_dict(), FOLDER / f"{name}.safetensors")
    x = 2 * torch.randn(6, 2)
    logits, means, scales = network.float()(x)
    mixture = MixtureSameFamily(Categorical(logits=logits), Independent(Normal(means, scales), 1))
    y = mixture.sample()
    return {
        "file": f"{name}.safetensors",
        "description": network.description,
        "x": x.flatten().tolist(),
        "y": y.flatten().tolist(),
        "log_prob": mixture.log_prob(y).tolist(),
    }


def main() -> None:
    torch.manual_seed(1)
    FOLDER.mkdir(exist_ok=True)
    cases = [
        make_case("three-heads", ThreeHeads(), torch.float32),
        make_case("fused-f16", Fused(), torch.float16),
        make_case("fused-bf16", Fused(), torch.bfloat16),
        make_case("reordered", Reordered(), torch.float64),
    ]
    (FOLDER / "cases.json").write_text("[" + ",\n ".join(map(json.dumps, cases)) + "]\n")


if __name__ == "__main__":
    main()
