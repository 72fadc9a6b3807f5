"""The classic recipe in PyTorch, as tutorials write it."""

import math
import time

import numpy as np
import torch
from torch.nn import Linear, ReLU, Sequential
from torch.utils.data import DataLoader, TensorDataset


def loss_of(network: Sequential, x: torch.Tensor, y: torch.Tensor) -> torch.Tensor:
    logits, mean, raw = network(x).chunk(3, dim=1)
    normal = torch.distributions.Normal(mean, torch.nn.functional.softplus(raw) + 1e-3)
    return -(logits.log_softmax(1) + normal.log_prob(y.expand_as(mean))).logsumexp(1).mean()


def fit_seconds(x: np.ndarray, y: np.ndarray) -> float:
    """The time of the epochs alone, without starting Python or reading the file."""
    torch.manual_seed(0)
    x, y = (torch.from_numpy(np.float32((a - a.mean(0)) / a.std(0))) for a in (x, y))
    cuts = [int(0.7 * len(x)), int(0.9 * len(x))]
    train, validation, _ = (
        TensorDataset(x[rows], y[rows]) for rows in torch.randperm(len(x)).tensor_split(cuts)
    )
    network = Sequential(Linear(x.shape[1], 64), ReLU(), Linear(64, 64), ReLU(), Linear(64, 15))
    adam = torch.optim.Adam(network.parameters(), 1e-3, weight_decay=1e-5)

    start, best, best_epoch = time.perf_counter(), math.inf, 0
    for epoch in range(40):
        for batch in DataLoader(train, 256, shuffle=True):
            adam.zero_grad()
            loss_of(network, *batch).backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 5.0)
            adam.step()
        with torch.no_grad():
            batches = DataLoader(validation, 256)
            score = sum(loss_of(network, *b).item() * len(b[0]) for b in batches) / len(validation)
        if score < best - 1e-4:
            best, best_epoch = score, epoch
        if epoch - best_epoch >= 8:
            break
    return time.perf_counter() - start
