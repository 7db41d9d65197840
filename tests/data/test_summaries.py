import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import datasets

import pca_widgets as pw
from pca_widgets.data.inputs import as_table
from pca_widgets.text.notes import of_kind


def plots(n=12):
    values = np.random.default_rng(n).integers(10, 90, (n, 3))
    return pd.DataFrame(values, [f"p{i}" for i in range(n)], ["a", "b", "c"]).rename_axis("plot")


@pytest.fixture(params=["frame", "csv", "xlsx"])
def load(request, tmp_path):
    def load_frame(frame):
        if request.param == "frame":
            return as_table(frame)
        path = tmp_path / f"t.{request.param}"
        save = frame.to_csv if request.param == "csv" else frame.to_excel
        save(path, index=frame.index.dtype.kind != "i")
        return pw.read_table(path)

    return load_frame


def below(frame, **rows):
    return pd.concat([frame, pd.DataFrame(rows).T])


HABITS = {
    "total last": lambda f: below(f, Total=f.sum()),
    "total first": lambda f: pd.concat([f.sum().to_frame("Grand total").T, f]),
    "total in an unknown language": lambda f: below(f, Yhteensä=f.sum()),
    "total under any name, first": lambda f: pd.concat([f.sum().to_frame("Canada").T, f]),
    "total with no names": lambda f: below(f, x=f.sum()).reset_index(drop=True),
    "total in a column of ids": lambda f: (
        below(f, x=f.sum()).reset_index(drop=True).assign(subject=[*range(len(f)), "Total"])
    ),
    "mean, sd and n": lambda f: below(f, Mean=f.mean().round(1), SD=f.std().round(1), N=f.count()),
    "the same, unknown": lambda f: below(
        f, ka=f.mean().round(2), kh=f.std().round(2), lkm=f.count()
    ),
    "french": lambda f: below(f, Moyenne=f.mean(), **{"Écart-type": f.std(ddof=0)}),
    "describe": lambda f: pd.concat([f, f.describe()]),
    "both ends": lambda f: below(pd.concat([f.sum().to_frame("合计").T, f]), 平均=f.mean()),
    "margins": lambda f: below(f, All=f.sum()).assign(All=lambda g: g.sum(axis=1)),
    "subtotals": lambda f: below(
        pd.concat([below(f[:5], Subtotal=f[:5].sum()), below(f[5:], Subtotal=f[5:].sum())]),
        Total=f.sum(),
    ),
}


@pytest.mark.parametrize("habit", HABITS)
def test_summary_rows_are_skipped_with_a_note(load, habit):
    table = load(HABITS[habit](plots()))
    assert_array_equal(table.values, plots())
    (note,) = of_kind(table.notes, "summary_rows_skipped")
    assert len(note.parameters["rows"]) == len(HABITS[habit](plots())) - 12
    assert not note.shareable


@pytest.mark.parametrize(
    "habit", [name for name in HABITS if "unknown" not in name or "total" in name]
)
def test_a_long_frame_too(habit):
    assert_array_equal(as_table(HABITS[habit](plots(5000))).values, plots(5000))


def test_the_margins_of_a_pivot_table_of_means(load):
    random = np.random.default_rng(0)
    long = pd.DataFrame(
        {k: random.choice(list(v), 300) for k, v in {"r": "pqrstu", "c": "xyz"}.items()}
    )
    pivot = long.assign(v=random.normal(size=300)).pivot_table("v", "r", "c", margins=True)
    table = load(pivot)
    assert_allclose(table.values, pivot.iloc[:-1, :-1])
    assert list(table.extras) == ["All"]


@pytest.mark.parametrize("name", ["Total", "average", "Max", "SD", "N", "All"])
@pytest.mark.parametrize("place", [0, 11])
def test_a_real_row_with_such_a_name_stays(load, name, place):
    assert_array_equal(load(plots().rename(index={f"p{place}": name})).values, plots())


def test_a_column_of_sums_alone_is_a_feature(load):
    assert load(plots().assign(total=plots().sum(axis=1))).feature_names[-1] == "total"


def test_a_frame_keeps_its_labels_and_index_in_step():
    frame = HABITS["total first"](plots())
    kinds = ["all", *"xy" * 6]
    series = pd.Series(kinds, frame.index)
    for label in (kinds, kinds[1:], series, series[::-1], series[:0:-1]):
        result = pw.fit_pca(frame, label=label)
        assert result.labels.tolist() == kinds[1:]
    assert result.table.row_index.tolist() == plots().index.tolist()
    assert len(result.transform(frame)) == 13


def test_an_array_is_never_searched(tmp_path):
    values = HABITS["total last"](plots()).to_numpy(copy=True)
    values[0, 0], values[-1, 0] = -999, values[-1, 0] - values[0, 0] - 999
    np.save(tmp_path / "t.npy", values)
    for data in (values, values.tolist(), values.astype(object), tmp_path / "t.npy"):
        assert_array_equal(as_table(data).values, values)


@pytest.mark.parametrize("name", ["iris", "wine", "digits", "breast_cancer", "diabetes"])
def test_no_false_alarm_on_the_classics(read, name):
    frame = getattr(datasets, f"load_{name}")(as_frame=True).data
    for table in (as_table(frame), read(frame.to_csv(index=False))):
        assert_array_equal(table.values, frame)


CLEAN = {
    "counts": lambda r, shape: r.negative_binomial(0.5, r.uniform(0.01, 0.5, shape[1]), shape),
    "sparse counts": lambda r, shape: r.poisson(0.3, shape),
    "answers": lambda r, shape: r.integers(1, 6, shape),
    "money": lambda r, shape: r.lognormal(4, 1.5, shape).round(2),
    "whole money": lambda r, shape: r.lognormal(3, 1.5, shape).round(),
    "prices": lambda r, shape: r.choice([9, 19, 29, 49, 99, 999], shape),
    "percentages": lambda r, shape: r.integers(90, 100, shape),
    "years": lambda r, shape: r.integers(1990, 2025, shape),
    "centered": lambda r, shape: (x := r.normal(size=shape)) - x.mean(axis=0),
    "design": lambda r, shape: np.vstack([x := r.choice([0, 1], shape), 1 - x, x[0] * 0 + 0.5]),
}


@pytest.mark.parametrize("kind", CLEAN)
@settings(max_examples=25)
@given(seed=st.integers(0, 10**6), n=st.integers(6, 60), p=st.integers(2, 12))
def test_no_false_alarm_on_clean_data(kind, seed, n, p):
    frame = pd.DataFrame(CLEAN[kind](np.random.default_rng(seed), (n, p))).add_prefix("v")
    assert_array_equal(as_table(frame).values, frame)


@pytest.mark.parametrize("names", [("Mean", "Streuung"), ("keskiarvo", "hajonta")])
def test_a_block_of_summaries_needs_no_known_names(read, names):
    values = np.random.default_rng(3).normal([1.7, 70, 40], [0.1, 9, 12], (12, 3)).round(2)
    rows = [(f"p{i}", row) for i, row in enumerate(values)]
    rows += zip(names, np.round([values.mean(0), values.std(0, ddof=1)], 1), strict=True)
    text = "name,h,w,age\n" + "".join(f"{n},{a},{b},{c}\n" for n, (a, b, c) in rows)
    assert np.array_equal(read(text).values, values)
