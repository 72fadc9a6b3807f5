"""The fastest peers for prediction and queries: ONNX Runtime, Polars and JAX."""

import os
from collections.abc import Callable
from itertools import pairwise

import jax
import jax.numpy as jnp
import numpy as np
import onnxruntime
import polars
from jax.scipy.stats import norm
from onnx import TensorProto, helper, numpy_helper


def onnx_session(widths: list[int]) -> onnxruntime.InferenceSession:
    """A ReLU network with random weights, from x to a mixture's weights, means and scales."""
    random, node = np.random.default_rng(0), helper.make_node
    tensors, nodes = {"floor": np.float32(1e-3)}, []
    for i, (a, b) in enumerate(pairwise(widths)):
        tensors[f"w{i}"] = np.float32(random.uniform(-1, 1, (b, a)) / a**0.5)
        tensors[f"b{i}"] = np.float32(random.uniform(-1, 1, b) / a**0.5)
        if i > 0:
            nodes.append(node("Relu", [f"z{i - 1}"], [f"x{i}"]))
        nodes.append(node("Gemm", [f"x{i}", f"w{i}", f"b{i}"], [f"z{i}"], transB=1))
    nodes += [
        node("Split", nodes[-1].output, ["logits", "mean", "raw"], axis=1),
        node("Softmax", ["logits"], ["weight"], axis=1),
        node("Softplus", ["raw"], ["soft"]),
        node("Add", ["soft", "floor"], ["scale"]),
    ]
    ports = [
        helper.make_tensor_value_info(name, TensorProto.FLOAT, [None, width])
        for name, width in [("x0", widths[0])]
        + [(n, widths[-1] // 3) for n in ("weight", "mean", "scale")]
    ]
    constants = [numpy_helper.from_array(value, name) for name, value in tensors.items()]
    graph = helper.make_graph(nodes, "mdn", ports[:1], ports[1:], constants)
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=9)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = len(os.sched_getaffinity(0))
    return onnxruntime.InferenceSession(model.SerializeToString(), options)


def predict_file(
    session: onnxruntime.InferenceSession, path: str, separator: str, inputs: list[str]
) -> None:
    """Reads a file, and writes each row's mean and standard deviation."""
    table = polars.read_csv(path, separator=separator, columns=inputs)
    x = table.cast(polars.Float32).to_numpy(order="c")
    weight, mean, scale = session.run(None, {"x0": x})
    center = np.einsum("nk,nk->n", weight, mean)
    variance = np.einsum("nk,nk->n", weight, (mean - center[:, None]) ** 2 + scale**2)
    polars.DataFrame({"mean": center, "std": np.sqrt(variance)}).write_csv(os.devnull)


def jax_query(name: str, n_rows: int, n_components: int) -> Callable[[], object]:
    """A compiled query on random mixtures, in single precision."""
    random, shape = np.random.default_rng(0), (n_rows, n_components)
    arrays = (
        jax.nn.log_softmax(jnp.float32(random.normal(size=shape))),
        jnp.float32(random.normal(size=shape)),
        jnp.float32(random.uniform(0.1, 1, shape)),
        jnp.float32(random.normal(size=(n_rows, 1))),
    )

    @jax.jit
    def query(
        log_weight: jax.Array, mean: jax.Array, scale: jax.Array, y: jax.Array, key: jax.Array
    ) -> jax.Array:
        def cdf(at: jax.Array) -> jax.Array:
            return (jnp.exp(log_weight) * norm.cdf(at, mean, scale)).sum(1, keepdims=True)

        def halve(_: int, ends: tuple[jax.Array, jax.Array]) -> tuple[jax.Array, jax.Array]:
            middle = (ends[0] + ends[1]) / 2
            below = cdf(middle) < 0.9
            return jnp.where(below, middle, ends[0]), jnp.where(below, ends[1], middle)

        if name == "log_prob":
            return jax.nn.logsumexp(log_weight + norm.logpdf(y, mean, scale), 1)
        if name == "cdf":
            return cdf(y)
        if name == "quantile":
            ends = (
                (mean - 6 * scale).min(1, keepdims=True),
                (mean + 6 * scale).max(1, keepdims=True),
            )
            return jax.lax.fori_loop(0, 24, halve, ends)[0]
        keys = jax.random.split(key)
        pick = jax.random.categorical(keys[0], log_weight)[:, None]
        noise = jax.random.normal(keys[1], pick.shape)
        return jnp.take_along_axis(mean, pick, 1) + jnp.take_along_axis(scale, pick, 1) * noise

    key = jax.random.key(0)
    return lambda: query(*arrays, key).block_until_ready()
