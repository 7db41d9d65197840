"""Cross-validated accuracy of a classifier against the number of components."""

from pca_widgets.core.sweeps.planning import plan_sweep, sweep
from pca_widgets.core.sweeps.points import Point
from pca_widgets.core.sweeps.result import SweepResult

__all__ = ["Point", "SweepResult", "plan_sweep", "sweep"]
