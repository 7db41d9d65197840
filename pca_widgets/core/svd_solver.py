"""Singular values through the eigenvectors of A Aᵀ, with the digits that this loses put back."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from pca_widgets.core.eigen import Floats, descending_eigh, leading_signs
from pca_widgets.core.threads import one_blas_thread

Item = TypeVar("Item")
Out = TypeVar("Out")

DIRECT = 64
"""Up to this many rows, LAPACK's own SVD is quick enough."""

RESOLVED = 1e-10
"""Eigenvalues of A Aᵀ below this share of the largest are too blurred by rounding to be used."""


@dataclass(frozen=True, eq=False)
class Split:
    """The SVD of one matrix, short of its last step.

    ``basis`` (m, m) holds the singular vectors of the shorter side in rows. ``rows`` holds those of
    the longer side, not yet of unit length. ``order`` sorts both to match ``values`` (m,).
    """

    values: Floats
    basis: Floats
    rows: Floats
    order: list[int]
    tall: bool

    def vectors(self, k: int) -> tuple[Floats, Floats]:
        """U (h, k) and Vᵀ (k, w)."""
        short, long = self.basis[self.order[:k]], unit_rows(self.rows[self.order[:k]])
        ut, vt = (long, short) if self.tall else (short, long)
        signs = leading_signs(vt)[:, None]
        return (ut * signs).T, vt * signs


def each_channel(function: Callable[[Item], Out], channels: Sequence[Item]) -> list[Out]:
    """Apply ``function`` to every channel, side by side where there are cores for it."""
    if len(channels) > 1:
        with one_blas_thread() as cores:
            if cores > 1:
                # A thread each, even on two cores, where a queue would leave one idle at the end.
                with ThreadPoolExecutor(len(channels)) as pool:
                    return list(pool.map(function, channels))
    return [function(channel) for channel in channels]


def decompose(matrix: Floats) -> Split:
    """The SVD of a finite matrix (h, w)."""
    tall = matrix.shape[0] > matrix.shape[1]
    a = matrix.T if tall else matrix
    # Scaling by a power of two changes no digit, and keeps the squares within range.
    power = int(np.frexp(max(a.max(), -a.min()))[1])
    power = power if abs(power) > 100 else 0
    a = np.ldexp(a, -power) if power else a
    # numpy.linalg.matrix_rank's tolerance, as a share of the largest singular value, which is at
    # least the root mean square of them all.
    rounding = a.shape[1] * np.finfo(np.float64).eps
    basis, rows = split(a, rounding * float(np.linalg.norm(a)) / np.sqrt(len(a)))
    lengths = np.sqrt(np.einsum("ij,ij->i", rows, rows))
    order = np.argsort(-lengths, kind="stable")
    lengths[lengths <= rounding * lengths.max()] = 0
    if power + np.frexp(lengths.max() * 2 * np.sqrt(len(a)))[1] > 1024:
        raise ValueError("The matrix's norm is too large for floating point. Scale it down first.")
    return Split(np.ldexp(lengths[order], power), basis, rows, order.tolist(), tall)


def split(a: Floats, floor: float) -> tuple[Floats, Floats]:
    """Write a (m, n) matrix with m <= n as ``basis.T @ rows``, which are Uᵀ (m, m) and Σ Vᵀ (m, n).

    The length of each of the ``rows`` is a singular value, in no promised order. Its error is the
    square of the error in ``basis``, so it is far more exact than the root of an eigenvalue.
    Singular values under ``floor`` are not told apart.
    """
    if len(a) <= DIRECT:
        # LAPACK is quicker on the tall form.
        v, values, basis = np.linalg.svd(a.T, full_matrices=False)
        return basis, (v * values).T
    squares, vectors = descending_eigh(a @ a.T)
    basis = vectors.T
    rows = basis @ a
    if squares[0] <= floor**2:
        return basis, rows
    count = int((squares > RESOLVED * squares[0]).sum())
    head, tail = slice(count), slice(count, None)
    if count < len(a):
        # Rounding leaves a trace of the long rows in the short ones, which would pass for singular
        # values. Turn it out, by three shears: a rotation, but for the cube of a tiny angle.
        angle = rows[tail] @ rows[head].T / squares[head]
        for part in (basis, rows):
            part[tail] -= angle / 2 @ part[head]
            part[head] += angle.T @ part[tail]
            part[tail] -= angle / 2 @ part[head]
        if np.linalg.norm(rows[tail]) > floor:
            # On their own, the short rows are no longer small beside anything.
            turn, rows[tail] = split(rows[tail], floor)
            basis[tail] = turn @ basis[tail]
    return basis, rows


def unit_rows(rows: Floats) -> Floats:
    """Scale nearly orthogonal rows (k, n), longest first, to an exactly orthonormal set.

    Householder's QR also supplies a direction for a row that is zero.
    """
    q, r = np.linalg.qr(rows.T)
    return np.asarray((q * np.where(np.diag(r) < 0, -1.0, 1.0)).T)
