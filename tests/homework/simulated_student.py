"""A seeded student who works PCA on paper, in plain NumPy and with none of the checker's code."""

from dataclasses import dataclass, replace
from decimal import ROUND_HALF_UP, Decimal

import numpy as np

from tests.homework.student import STEPS, digits, measurements


def on_paper(count):
    """Round to decimals as taught at school, with a half going away from zero."""
    unit = Decimal(10) ** -count
    return np.vectorize(lambda x: float(Decimal(f"{x:.12f}").quantize(unit, ROUND_HALF_UP)))


ROUNDINGS = [np.asarray, on_paper(2), on_paper(2), on_paper(3), on_paper(4), digits(3), digits(4)]
QUANTITIES = ("mean", "scale", *STEPS[1:5], "length", "unit", *STEPS[5:])

#: Each slip, with the steps in which it can be made. None is a wrong number with no pattern.
SLIPS = {
    "not-centered": ["centered"],
    "reversed": ["centered"],
    "wrong-axis": ["centered"],
    "scaled": ["centered"],
    "not-scaled": ["centered"],
    "scaled-by-variance": ["centered"],
    "other-divisor": ["mean", "covariance"],
    "not-divided": ["mean", "covariance"],
    "rows-as-variables": ["covariance"],
    "singular-values": ["eigenvalues"],
    "square-roots": ["eigenvalues"],
    "shares": ["eigenvalues"],
    "values-sorted-alone": ["eigenvectors"],
    "vectors-as-rows": ["eigenvectors", "scores"],
    "smallest-kept": ["components", "scores"],
    "raw-projected": ["scores"],
    "not-unit-length": ["scores"],
    "sign": ["centered", "covariance", "eigenvectors", "scores"],
    "decimal-point": ["mean", "centered", "covariance", "eigenvalues", "scores"],
    None: ["mean", "centered", "covariance", "eigenvalues", "eigenvectors", "scores"],
}


@dataclass
class Student:
    seed: int
    data: np.ndarray
    standardize: bool
    ddofs: tuple
    roundings: dict  # How each quantity is written down.
    goes_on_rounded: bool
    solves_by_hand: bool
    order: np.ndarray
    signs: np.ndarray
    length: str
    k: int
    shown: set

    def work(self, slip=None, at=None):
        """Return every step as it is written down, with a slip made at one of them."""
        x, (n, p), written = self.data, self.data.shape, {}

        def write(step, right, wrong=None):
            value = right
            if step == at:
                value = wrong[slip]() if slip in (wrong or {}) else self.miscopy(slip, step, right)
            written[step] = self.roundings[step](value)
            return written[step] if self.goes_on_rounded else value

        sums = x.sum(axis=0)
        mean = write(
            "mean", sums / n, {"other-divisor": lambda: sums / (n - 1), "not-divided": lambda: sums}
        )
        spread = write("scale", x.std(axis=0, ddof=self.ddofs[0]))
        scale = spread if self.standardize else 1
        wrong = {
            "not-centered": lambda: x / scale,
            "reversed": lambda: (mean - x) / scale,
            "wrong-axis": lambda: (x - x.mean(axis=1, keepdims=True)) / scale,
            "scaled": lambda: (x - mean) / spread,
            "not-scaled": lambda: x - mean,
            "scaled-by-variance": lambda: (x - mean) / scale**2,
        }
        z, divisor = write("centered", (x - mean) / scale, wrong), n - self.ddofs[1]
        wrong = {
            "other-divisor": lambda: z.T @ z / (n - 1 + self.ddofs[1]),
            "not-divided": lambda: z.T @ z,
            "rows-as-variables": lambda: z @ z.T / divisor,
        }
        c = write("covariance", z.T @ z / divisor, wrong)
        if len(c) != p:
            return written
        values, vectors = np.linalg.eigh(c)
        values, vectors = values[::-1][self.order], vectors[:, ::-1][:, self.order]
        wrong = {
            "singular-values": lambda: np.sqrt(abs(values) * divisor),
            "square-roots": lambda: np.sqrt(abs(values)),
            "shares": lambda: values / values.sum(),
        }
        listed = write("eigenvalues", values, wrong)
        for j in range(p if self.solves_by_hand and p <= 3 else 0):
            # Set the largest entry to 1, drop its equation, and solve the others.
            pivot = abs(vectors[:, j]).argmax()
            rest, shifted = np.arange(p) != pivot, c - listed[j] * np.eye(p)
            solved = np.linalg.lstsq(shifted[rest][:, rest], -shifted[rest, pivot])[0]
            vectors[:, j] = np.insert(solved, pivot, 1) / np.hypot(1, np.linalg.norm(solved))
        lengths = {
            "unit": 1,
            "first is 1": 1 / np.where(abs(vectors[0]) > 0.01, vectors[0], 1),
            "last is 1": 1 / np.where(abs(vectors[-1]) > 0.01, vectors[-1], 1),
            "any": np.random.default_rng(self.seed).uniform(1.3, 9, p),
        }[self.length]
        vectors = vectors * self.signs * lengths
        wrong = {
            "values-sorted-alone": lambda: np.roll(vectors, 1, axis=1),
            "vectors-as-rows": lambda: vectors.T,
        }
        long = unit = write("eigenvectors", vectors, wrong)
        if self.length != "unit":
            unit = write("unit", long / write("length", np.linalg.norm(long, axis=0)))
        leading, smallest = np.argsort(self.order)[: self.k], np.argsort(-self.order)[: self.k]
        w = write("components", unit[:, leading].T, {"smallest-kept": lambda: unit[:, smallest].T})
        wrong = {
            "vectors-as-rows": lambda: z @ unit[: self.k].T,
            "smallest-kept": lambda: z @ unit[:, smallest],
            "raw-projected": lambda: x @ w.T,
            "not-unit-length": lambda: z @ long[:, leading],
        }
        write("scores", z @ w.T, wrong)
        return written

    def miscopy(self, slip, step, right):
        rng, wrong = np.random.default_rng(self.seed), right.copy()
        size = abs(right).max(axis=0) if step == "eigenvectors" else abs(right).max()
        entries = np.argwhere(abs(right) >= 0.2 * size)
        entry = tuple(entries[rng.integers(len(entries))])
        factor = {"sign": -1, "decimal-point": rng.choice([10, 0.1])}.get(slip)
        wrong[entry] *= factor or 1 + rng.choice([-1, 1]) * rng.uniform(0.1, 0.6)
        if step == "covariance":
            wrong[entry[::-1]] = wrong[entry]
        return wrong

    def hand_in(self, slip=None, at=None):
        return {step: a for step, a in self.work(slip, at).items() if step in self.shown}


def table(rng):
    """Digits or measurements. Eigenvalues are apart, or rounding would leave the vectors open."""
    n, p = rng.integers(5, 13), rng.choice([2, 2, 3, 3, 3, 4])
    if rng.random() < 0.4:
        return measurements(rng.integers(10**9), n, p)
    while True:
        data = rng.integers(0, 10, (n, p)).astype(float)
        if np.ptp(data, axis=0).all():
            spectra = [np.linalg.eigvalsh(matrix(data.T)) for matrix in (np.cov, np.corrcoef)]
            if all(np.diff(values).min() > 0.1 for values in spectra):
                return data


def student(seed):
    rng = np.random.default_rng(seed)
    data, standardize = table(rng), bool(rng.random() < 0.4)
    p = data.shape[1]
    habits = np.full(len(QUANTITIES), rng.integers(len(ROUNDINGS)))
    if rng.random() < 0.4:  # Exact for the first few steps, then rounded in a new way at each.
        habits = rng.integers(1, len(ROUNDINGS), len(QUANTITIES))
        habits[: rng.integers(len(QUANTITIES))] = 0
    shown = {step for step in STEPS if rng.random() < 0.5} or {"scores"}
    return Student(
        seed=seed,
        data=data,
        standardize=standardize,
        ddofs=[(1, 1), (0, 0), (0, 1)][rng.integers(3 if standardize else 2)],
        roundings={name: ROUNDINGS[i] for name, i in zip(QUANTITIES, habits, strict=True)},
        goes_on_rounded=rng.random() < 0.8,
        solves_by_hand=rng.random() < 0.4,
        order=rng.permutation(p) if rng.random() < 0.4 else np.arange(p),
        signs=rng.choice([-1, 1], p),
        length=rng.choice(["unit", "unit", "first is 1", "last is 1", "any"]),
        k=rng.integers(1, p + 1),
        shown=set(STEPS) if rng.random() < 0.4 else shown,
    )


def distance(step, one, other):
    """Return how far two answers are apart, relative to their size, with signs and lengths free."""
    if one.shape != other.shape:
        return np.inf
    if step == "components":
        one, other = one.T, other.T
    if step in ("eigenvectors", "components"):
        one, other = (side / np.linalg.norm(side, axis=0) for side in (one, other))
    if step in STEPS[4:]:
        one = one * np.where((one * other).sum(axis=0) < 0, -1, 1)
    return abs(one - other).max() / abs(other).max()


def slipping_student(seed):
    """Return a student, a slip that is bigger than their rounding, and the step that shows it."""
    rng = np.random.default_rng([seed, 1])
    slip = list(SLIPS)[seed % len(SLIPS)]
    while True:
        one, at = student(rng.integers(10**9)), str(rng.choice(SLIPS[slip]))
        one.shown.add(at)
        if at == "eigenvectors":  # Without eigenvalues, vectors may come in any order.
            one.shown.add("eigenvalues")
        if slip == "smallest-kept" and (one.order != np.sort(one.order)).any():
            continue  # Columns in the order of an unsorted list may be right.
        if slip == "smallest-kept" and one.k == len(one.order):
            continue
        if slip == "vectors-as-rows" and at == "scores":
            one.shown.add("eigenvectors")
            one.order = np.sort(one.order)
        exact = replace(one, roundings=dict.fromkeys(QUANTITIES, np.asarray)).work()[at]
        with np.errstate(all="ignore"):
            wrong, right = one.work(slip, at)[at], one.work()[at]
            if distance(at, wrong, right) > max(0.05, 5 * distance(at, right, exact)):
                return one, slip, at
