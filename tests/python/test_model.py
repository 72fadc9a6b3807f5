import copy
import html
import json
import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import mdn
from support import QUICK, line


def test_the_defaults_learn_a_line():
    scores = mdn.fit(*line(1000)).score(*line(5000, seed=1))
    assert scores["nll"] < -0.7  # The best possible is -0.884.


def test_scores_agree_with_the_queries(joint_model):
    X, y = line(500, seed=1)
    both = np.c_[y, y + 0.01]
    scores, answer = joint_model.score(X, both), joint_model.predict(X)
    assert scores["rows"] == 500
    assert_allclose(scores["nll"], -answer.log_prob(both).mean())
    assert_allclose(scores.targets["b"]["crps"], answer.crps(both)[:, 1].mean())
    assert_allclose(scores.pit["a"], np.histogram(answer.cdf(both)[:, 0], 10, (0, 1))[0] / 500)


def test_copies_predict_the_same_bits(model, tmp_path):
    X = line(20)[0]
    model.save(path := tmp_path / "modèle.safetensors")
    assert path.read_bytes() == model.to_bytes()
    for other in mdn.load(path), pickle.loads(pickle.dumps(model)), copy.deepcopy(model):
        assert_array_equal(other.predict(X).quantile(0.3), model.predict(X).quantile(0.3))


def test_threads_do_not_change_answers(model):
    X, serial = line(50_000)[0], copy.copy(model)
    serial.threads = 1
    assert_array_equal(serial.predict(X).median(), model.predict(X).median())
    with pytest.raises(ValueError, match="threads"):
        serial.threads = -1


def test_weights_count():
    X = line(2000)[0]
    y = np.arange(2000) % 2 * 10 + X[:, 1]
    weights = np.where(y > 5, 4, 1)
    model = mdn.fit(X, y, sample_weight=weights, **QUICK)
    answer = model.predict(X)
    assert_allclose(answer.upper_tail(5).mean(), 0.8, atol=0.05)
    expected = -np.average(answer.log_prob(y), weights=weights)
    assert_allclose(model.score(X, y, sample_weight=weights)["nll"], expected)
    with pytest.warns(mdn.Notice, match="weight of 1"):
        assert_allclose(model.score(X, y)["nll"], -answer.log_prob(y).mean())


def test_columns_that_a_model_would_skip_are_refused(model):
    X, y = line(100)
    with pytest.raises(mdn.UnsupportedError, match="sample_weight"):
        model.score(X, y, sample_weight=np.arange(100))
    with pytest.raises(mdn.UnsupportedError, match="event"):
        mdn.fit(X, y, validation=(X, y, None, y > 0))
    with pytest.raises(ValueError, match=r"expected \['y'"):
        model.score(mdn.Dataset(X, y), "x1")


def test_censoring_is_undone():
    X = line(4000)[0]
    y, limit = np.random.default_rng(1).normal(10, 1, (2, 4000))
    model = mdn.fit(X, np.minimum(y, limit), event=y < limit, **QUICK)
    assert_allclose(model.predict(X).median().mean(), 10, atol=0.15)  # Ignoring it gives 9.45.


def test_calibration_restores_coverage():
    X, y = line(4000, seed=1)
    model = mdn.fit(*line(1000), **QUICK)
    noisier = y + np.random.default_rng(2).normal(0, 0.2, 4000)
    before = model.predict(X)
    model.calibrate(X[:2000], noisier[:2000])
    assert_allclose(model.score(X[2000:], noisier[2000:])["coverage_90"], 0.9, atol=0.03)
    assert (before.interval()[1] < model.predict(X).interval()[1]).all()


def test_pooling_mixes_densities(model):
    X, y = line(10)
    other = copy.copy(model)
    other.set_params(0.9 * model.get_params())
    pooled = mdn.pool([model, other], [3, 1])
    densities = [np.exp(each.predict(X).log_prob(y)) for each in (pooled, model, other)]
    assert pooled.n_members == 2
    assert_allclose(densities[0], 0.75 * densities[1] + 0.25 * densities[2], rtol=1e-6)


def test_a_fit_tells_what_it_did():
    X, y = line(1000)
    y[0] = np.nan
    with pytest.warns(mdn.Notice, match="1 of 1000 rows") as caught:
        model = mdn.fit(X, y, test_fraction=0.2, **QUICK)
    assert caught[0].filename == __file__
    assert model.fit_summary["test_rows"] == len(model.test_rows) > 190
    assert model.fit_summary["epochs"] == len(model.history().training)
    assert model.score(model.test_rows)["rmse"] < 0.2
    assert len(model.info()["members"]) == 1


def test_the_report_shows_in_a_notebook(tmp_path):
    X, y = line(300)
    table = {"<b>é</b>": X[:, 0], "y": y}
    report = mdn.fit(table, "y", **QUICK).report(table, test=table)
    report.save(tmp_path / "report.html")
    assert "<svg" in report.html
    assert "<b>é" not in report.html
    assert (tmp_path / "report.html").read_text(encoding="utf-8") == report.html
    assert html.unescape(report._repr_html_().split('srcdoc="')[1].split('"')[0]) == report.html


def test_imported_weights_follow_the_description(tmp_path):
    tensors = {"head.weight": np.float32([[0], [2], [0]]), "head.bias": np.float32([0, 1, 0])}
    header, body = {}, b""
    for name, tensor in tensors.items():
        span = [len(body), len(body := body + tensor.tobytes())]
        header[name] = {"dtype": "F32", "shape": tensor.shape, "data_offsets": span}
    text = json.dumps(header).encode()
    (path := tmp_path / "weights").write_bytes(len(text).to_bytes(8, "little") + text + body)

    scaling = {"input_mean": np.array([1.0]), "target_std": [np.float32(10)]}
    model = mdn.import_torch(path, activation="relu", scale_function="exp", inputs=["a"], **scaling)
    answer = model.predict({"a": [4]})
    assert_allclose([answer.mean(), answer.std()], [[70], [10]], rtol=1e-5)
