"""libmdn's recipes in JAX, with a whole epoch compiled as one scan: the fastest training peer."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import optax

Tree = Any
REFRESH = 32


@dataclass(frozen=True)
class Recipe:
    hidden: tuple[int, ...] = (64, 64)
    components: int = 5
    batch_size: int = 256
    covariance: str = "diagonal"
    activation: str = "relu"
    optimizer: str = "adam"
    dropout: float = 0
    ramps: int = 0

    def widths(self, n_inputs: int, n_targets: int) -> list[int]:
        couplings = n_targets * (n_targets - 1) // 2 if self.covariance == "full" else 0
        outputs = self.components * (1 + 2 * n_targets + couplings)
        return [n_inputs * (1 + self.ramps), *self.hidden, outputs]


def mixture_loss(recipe: Recipe, raw: jax.Array, y: jax.Array) -> jax.Array:
    (n, t), k = y.shape, recipe.components
    logits, mean, scale, couplings = jnp.split(raw, [k, k + k * t, k + 2 * k * t], axis=1)
    scale = jax.nn.softplus(scale) + 1e-3
    if t == 1:
        log_density = jax.scipy.stats.norm.logpdf(y, mean, scale)
    else:
        scale, residual = scale.reshape(n, k, t), y[:, None] - mean.reshape(n, k, t)
        z = residual / scale
        if recipe.covariance == "full":
            # Substitution written out is faster than a batch of small triangular solves.
            couplings, solved = couplings.reshape(n, k, -1), z[..., :1]
            for i in range(1, t):
                known = (couplings[..., i * (i - 1) // 2 : i * (i + 1) // 2] * solved).sum(2)
                last = (residual[..., i] - known) / scale[..., i]
                solved = jnp.concatenate([solved, last[..., None]], 2)
            z = solved
        log_density = (-0.5 * z * z - jnp.log(scale) - 0.5 * np.log(2 * np.pi)).sum(2)
    return -jax.nn.logsumexp(jax.nn.log_softmax(logits) + log_density, axis=1).mean()


def loss(recipe: Recipe, layers: Tree, x: jax.Array, y: jax.Array, key: Tree = None) -> jax.Array:
    if recipe.ramps:
        ramps = jnp.clip(4 * (x[..., None] - np.linspace(-2, 2, recipe.ramps)), -1, 1)
        x = jnp.concatenate([x, ramps.reshape(len(x), -1)], 1)
    for i, (weight, bias) in enumerate(layers[:-1]):
        x = getattr(jax.nn, recipe.activation)(x @ weight + bias)
        if recipe.dropout and key is not None:
            kept = jax.random.bernoulli(jax.random.fold_in(key, i), 1 - recipe.dropout, x.shape)
            x = x * kept / (1 - recipe.dropout)
    return mixture_loss(recipe, x @ layers[-1][0] + layers[-1][1], y)


def soap(rate: float) -> optax.GradientTransformation:
    """As libmdn's: rotated moments, factors every fourth step, bases by power iteration."""

    def init(layers: Tree) -> Tree:
        def state(rows: int, columns: int) -> Tree:
            zeros, eyes = jnp.zeros((rows, columns)), (jnp.eye(rows), jnp.eye(columns))
            return zeros, zeros, tuple(1e-6 * eye for eye in eyes), eyes

        return jnp.int32(0), [state(len(weight) + 1, len(bias)) for weight, bias in layers]

    def refresh(m: jax.Array, factors: Tree, old: Tree) -> Tree:
        new = tuple(
            jnp.linalg.qr(f @ q / jnp.trace(f) + 1e-5 * q)[0]
            for f, q in zip(factors, old, strict=True)
        )
        m = new[0].T @ (old[0] @ m @ old[1].T) @ new[1]
        return m, tuple(0.99**REFRESH * f for f in factors), new

    def update_layer(t: jax.Array, gradients: Tree, state: Tree) -> Tree:
        g, (m, v, factors, bases) = jnp.vstack(gradients), state
        factors = jax.lax.cond(
            t % 4 == 0, lambda f: (f[0] + g @ g.T, f[1] + g.T @ g), lambda f: f, factors
        )
        m, factors, bases = jax.lax.cond(
            t % REFRESH == 0, refresh, lambda *same: same, m, factors, bases
        )
        g = bases[0].T @ g @ bases[1]
        m, v = 0.95 * m + 0.05 * g, 0.99 * v + 0.01 * g * g
        step = -rate * m / (1 - 0.95**t) / (jnp.sqrt(v / (1 - 0.99**t)) + 1e-8)
        step = bases[0] @ step @ bases[1].T
        return (step[:-1], step[-1]), (m, v, factors, bases)

    def update(gradients: Tree, state: Tree, _: Tree = None) -> Tree:
        t = state[0] + 1
        results = [update_layer(t, *pair) for pair in zip(gradients, state[1], strict=True)]
        return [step for step, _ in results], (t, [kept for _, kept in results])

    return optax.GradientTransformation(init, update)


def epoch_timer(
    recipe: Recipe, x: np.ndarray, y: np.ndarray, n_train: int, n_validation: int
) -> Callable[[int], float]:
    """Returns a function that trains for some epochs, and gives their median time."""
    random = np.random.default_rng(0)
    x, y = (jnp.float32((a - a.mean(0)) / a.std(0))[: n_train + n_validation] for a in (x, y))
    train, validation = (x[:n_train], y[:n_train]), (x[n_train:], y[n_train:])
    layers = [
        tuple(jnp.float32(random.uniform(-1, 1, shape) / a**0.5) for shape in ((a, b), b))
        for a, b in pairwise(recipe.widths(x.shape[1], y.shape[1]))
    ]
    adam = optax.chain(optax.add_decayed_weights(1e-5), optax.adam(1e-3))
    optimizer = optax.chain(
        optax.clip_by_global_norm(5.0), adam if recipe.optimizer == "adam" else soap(1e-3)
    )

    @jax.jit
    def epoch(carry: Tree, order: jax.Array, train: Tree, validation: Tree) -> Tree:
        def step(carry: Tree, rows: jax.Array) -> Tree:
            key = jax.random.key(rows[0]) if recipe.dropout else None
            gradients = jax.grad(loss, 1)(recipe, carry[0], train[0][rows], train[1][rows], key)
            updates, state = optimizer.update(gradients, carry[1], carry[0])
            return (optax.apply_updates(carry[0], updates), state), None

        carry, _ = jax.lax.scan(step, carry, order)
        return carry, loss(recipe, carry[0], *validation)

    def median_seconds(n_epochs: int) -> float:
        carry, seconds = (layers, optimizer.init(layers)), []
        for _ in range(n_epochs):
            start = time.perf_counter()
            order = random.permutation(n_train)[: n_train - n_train % recipe.batch_size]
            carry, score = epoch(carry, order.reshape(-1, recipe.batch_size), train, validation)
            score.block_until_ready()
            seconds.append(time.perf_counter() - start)
        return float(np.median(seconds))

    median_seconds(1)
    return median_seconds
