"""The everyday rivals: LightGBM with a model for each quantile, and NGBoost."""

import lightgbm
import ngboost
import numpy as np
import pandas

LEVELS = np.arange(1, 20) / 20

Rows = tuple[np.ndarray, np.ndarray]


def prepare(
    train: pandas.DataFrame, y: np.ndarray, test: pandas.DataFrame
) -> tuple[Rows, Rows, np.ndarray]:
    """Encodes categories, fills gaps, and holds a tenth of the training rows out for stopping."""
    x = pandas.get_dummies(pandas.concat([train, test]), dtype=float)
    x = x.fillna(x[: len(train)].median()).to_numpy(float)
    held, kept = np.split(np.random.default_rng(0).permutation(len(train)), [len(train) // 10])
    return (x[kept], y[kept]), (x[held], y[held]), x[len(train) :]


def lightgbm_quantiles(train: Rows, validation: Rows, x: np.ndarray) -> np.ndarray:
    columns = []
    for level in LEVELS:
        booster = lightgbm.train(
            {"objective": "quantile", "alpha": level, "learning_rate": 0.05, "verbose": -1},
            lightgbm.Dataset(*train),
            2000,
            valid_sets=[lightgbm.Dataset(*validation)],
            callbacks=[lightgbm.early_stopping(50, verbose=False)],
        )
        columns.append(booster.predict(x))
    return np.sort(np.stack(columns, 1), 1)


def ngboost_normal(train: Rows, validation: Rows, x: np.ndarray) -> Rows:
    """Each row's mean and standard deviation."""
    center, spread = train[1].mean(), train[1].std()
    model = ngboost.NGBRegressor(
        n_estimators=1500, learning_rate=0.03, verbose=False, random_state=0
    )
    train, validation = ((rows, (y - center) / spread) for rows, y in (train, validation))
    model.fit(*train, *validation, early_stopping_rounds=50)
    normal = model.pred_dist(x, max_iter=model.best_val_loss_itr + 1)
    return center + spread * normal.loc, spread * normal.scale
