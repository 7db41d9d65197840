import os
import time

import dask
import dask.array as da
import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from distributed import Client, LocalCluster
from numpy.testing import assert_allclose, assert_array_equal

import pca_widgets as pw
from pca_widgets.linalg import progress
from tests.core.oracle import assert_matches_svd, centered

DATA = np.sort(np.random.default_rng(0).normal(size=(1_200, 5)), axis=0) * [1, 2, 3, 4, 5] + 1e6


@pytest.mark.parametrize("chunks", [(100, 5), (500, 2), (1_200, 5), ((0, 1, 3, 0, 1_196), 5)])
def test_any_chunks(chunks):
    result = pw.fit_pca(da.from_array(DATA, chunks=chunks))
    assert_matches_svd(result, DATA)
    assert_allclose(result.scores, centered(DATA) @ result.eigenvectors, atol=1e-8)
    assert_array_equal(result.rows([4, 0, 1_199]), DATA[[4, 0, 1_199]])


def test_fields_with_a_row_for_each_row_stay_lazy():
    data = da.from_array(DATA, chunks=(100, 5))
    result, eager = pw.fit_pca(data, n_components=2), pw.fit_pca(DATA, n_components=2)

    def refuse(*_, **__):
        raise AssertionError("computed too early")

    with dask.config.set(scheduler=refuse):
        fields = {
            name: getattr(result, name)
            for name in ("scores", "centered", "row_cos2", "row_contributions")
        }
        rebuilt, new = result.reconstruct(), eager.transform(data)
    assert result.lazy
    for name, field in fields.items():
        assert_allclose(field.compute(), getattr(eager, name), atol=1e-7)
    assert_allclose(rebuilt.compute(), eager.reconstruct())
    assert_allclose(new.compute(), eager.scores)


def test_a_frame_with_a_label_and_gaps():
    frame = pd.DataFrame(DATA, columns=list("abcde")).assign(label=["u", "v"] * 600)
    frame.loc[[0, 700], "c"] = np.nan
    with pytest.warns(UserWarning, match="Left out 2 of 1,200"):
        result = pw.fit_pca(dd.from_pandas(frame, npartitions=4), standardize=True)
    kept = frame.dropna()
    assert_matches_svd(result, kept[list("abcde")])
    assert result.labels.tolist() == kept.label.tolist()
    assert result.positions.tolist() == kept.index.tolist()
    assert_array_equal(result.rows([0, 699]), DATA[[1, 701]])


def test_a_file_that_changed_is_noticed(tmp_path):
    path = tmp_path / "rows.npy"
    np.save(path, DATA)
    result = pw.fit_pca(da.from_delayed(dask.delayed(np.load)(path), DATA.shape, float))
    np.save(path, DATA[::-1])
    for late in (result.scores.compute, lambda: result.rows([0])):
        with pytest.raises(ValueError, match="changed after the fit"):
            late()


def test_an_assignment_to_the_array_does_not_reach_the_result():
    data = da.from_array(DATA, chunks=(100, 5))
    result = pw.fit_pca(data)
    data[0, 0] = 0
    assert_array_equal(result.rows([0]), DATA[:1])


def test_a_long_fit_shows_progress(monkeypatch, capsys):
    monkeypatch.setattr(progress, "DELAY", 0)
    pw.fit_pca(da.from_array(DATA, chunks=(100, 5)))
    assert "Fitting" in capsys.readouterr().err


@pytest.fixture(scope="module")
def client():
    options = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(n_workers=2, **options) as cluster, Client(cluster) as client:
        yield client


def test_on_a_cluster(client, monkeypatch, capsys):
    monkeypatch.setattr(progress, "DELAY", 0)
    data = np.column_stack([DATA, DATA[:, 0] - DATA[:, 1]])
    result = pw.fit_pca(da.from_array(data, chunks=(100, 6)))
    assert_matches_svd(result, data, rank=5)
    assert_allclose(result.scores.compute(), centered(data) @ result.eigenvectors, atol=1e-8)
    assert "Fitting" in capsys.readouterr().err
    done = client.run(lambda dask_worker: dask_worker.state.executed_count)
    assert sum(done.values()) > 24


def test_a_worker_dies_midway(client, tmp_path):
    def read(chunk, block_id):
        time.sleep(0.01)
        if len(list(tmp_path.glob("read-*"))) >= 6:
            try:
                (tmp_path / "died").touch(exist_ok=False)
                os._exit(1)  # Takes the summaries that this worker holds with it.
            except FileExistsError:
                pass
        (tmp_path / f"read-{block_id[0]}").touch()
        return chunk

    data = da.from_array(DATA, chunks=(100, 5)).map_blocks(read, meta=np.empty((0, 0)))
    result = pw.fit_pca(data)
    assert (tmp_path / "died").exists()
    assert result.n_samples == 1_200
    assert_matches_svd(result, DATA)
    assert_allclose(result.scores.compute(), centered(DATA) @ result.eigenvectors, atol=1e-8)
    client.wait_for_workers(2)
