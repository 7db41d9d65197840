"""Python source that repeats an analysis without this package."""

from pca_widgets.core.code.pca import STYLES, numpy_steps, script
from pca_widgets.core.code.svd import svd_script, svd_steps

__all__ = ["STYLES", "numpy_steps", "script", "svd_script", "svd_steps"]
