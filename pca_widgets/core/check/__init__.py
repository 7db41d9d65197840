"""Check PCA that was worked by hand, and name the first slip."""

from pca_widgets.core.check.checker import check_work
from pca_widgets.core.check.report import Finding, Report

__all__ = ["Finding", "Report", "check_work"]
