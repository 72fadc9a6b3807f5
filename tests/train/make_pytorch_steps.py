"""Writes pytorch_steps.json: 20 classic steps in PyTorch, for one target and three."""

import json
from pathlib import Path

import torch
from torch.nn import Linear, ReLU, Sequential
from torch.nn.functional import softplus
from torch.nn.utils import clip_grad_norm_, parameters_to_vector

ROWS, INPUTS, COMPONENTS, BATCH, STEPS = 60, 4, 3, 20, 20


def listed(tensor):
    return [float(f"{value:.9g}") for value in tensor.flatten().tolist()]


def standardised(table):
    return ((table - table.mean(0)) / table.std(0, correction=0)).float()


def loss_of(network, x, y):
    shape = (len(y), COMPONENTS, y.shape[1])
    size = shape[1] * shape[2]
    logits, mean, raw = network(x).split([COMPONENTS, size, size], 1)
    normal = torch.distributions.Normal(mean.reshape(shape), softplus(raw.reshape(shape)) + 1e-3)
    return -(logits.log_softmax(1) + normal.log_prob(y[:, None]).sum(2)).logsumexp(1).mean()


def run(n_targets):
    x = (3 * torch.randn(ROWS, INPUTS).double() + 5).round(decimals=3)
    y = (x[:, :n_targets] ** 2 + torch.randn(ROWS, n_targets)).round(decimals=3)
    outputs = COMPONENTS * (1 + 2 * n_targets)
    network = Sequential(Linear(INPUTS, 9), ReLU(), Linear(9, 7), ReLU(), Linear(7, outputs))
    with torch.no_grad():  # Narrow scales, so that the gradient is large enough to be clipped.
        network[4].bias[-COMPONENTS * n_targets :] -= 1.5
    params = list(network.parameters())
    adam = torch.optim.Adam(params, 1e-3, weight_decay=1e-5)
    case = {"x": listed(x), "y": listed(y), "first": listed(parameters_to_vector(params))}
    losses, norms = [], []
    for step in range(STEPS):
        rows = (torch.arange(BATCH) + step * BATCH) % ROWS
        adam.zero_grad()
        loss = loss_of(network, standardised(x)[rows], standardised(y)[rows])
        loss.backward()
        if step == 0:
            case["gradient"] = listed(parameters_to_vector(p.grad for p in params))
        norms.append(clip_grad_norm_(params, 5.0))
        adam.step()
        losses.append(loss.detach())
    assert max(norms) > 5
    last = parameters_to_vector(params)
    return case | {"losses": listed(torch.stack(losses)), "last": listed(last)}


torch.manual_seed(0)
cases = json.dumps([run(1), run(3)], separators=(",", ":"))
Path(__file__).with_name("pytorch_steps.json").write_text(cases + "\n")
