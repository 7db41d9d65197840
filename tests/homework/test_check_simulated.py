"""Simulated students: right work is never marked wrong, and a slip never passes."""

import os
from collections import Counter

import pca_widgets as pw
from tests.homework.simulated_student import slipping_student, student

COUNT = int(os.environ.get("PCA_WIDGETS_STUDENTS", "200"))


def test_no_right_working_is_marked_wrong():
    refused = {}
    for seed in range(COUNT):
        one = student(seed)
        report = pw.check_work(one.data, standardize=one.standardize, **one.hand_in())
        if not report.ok:
            refused[seed] = report.message
    print(f"{len(refused)} of {COUNT} right workings marked wrong")
    assert refused == {}


def test_a_planted_slip_is_found_and_gets_its_own_name_or_none():
    outcomes, faults = Counter(), {}
    for seed in range(COUNT):
        one, slip, at = slipping_student(seed)
        # Dividing by n is a slip only where the question says which divisor to use.
        ddof = one.ddofs[1] if (slip, at) == ("other-divisor", "covariance") else None
        if ddof is not None:
            one.ddofs = (ddof, ddof)
        answers = one.hand_in(slip, at)
        report = pw.check_work(one.data, standardize=one.standardize, ddof=ddof, **answers)
        name = None if report.slip == "shape" else report.slip  # A fact, which blames no slip.
        if report.first_wrong != at or name not in (slip, None):
            faults[seed] = (slip, at, report.slip, report.message)
        outcomes["no pattern" if slip is None else "named" if name else "unnamed"] += 1
    print(f"{len(faults)} of {COUNT} slips passed or were misnamed; {dict(outcomes)}")
    assert faults == {}
    assert outcomes["named"] >= 0.95 * (outcomes["named"] + outcomes["unnamed"])
