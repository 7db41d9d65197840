"""The widgets of the page on which visitors try their own table or photo."""

import numpy as np

from pca_widgets.codegen.data import INLINE, data_lines, matrix_lines
from pca_widgets.controllers.analysis import Analysis
from pca_widgets.controllers.base import Controller
from pca_widgets.controllers.call import Origin, literal
from pca_widgets.controllers.opening import opened
from pca_widgets.controllers.pca import PCAController
from pca_widgets.controllers.svd import SVDController
from pca_widgets.core.pca.options import FitOptions
from pca_widgets.datasets import iris
from pca_widgets.errors import DataError
from pca_widgets.views.opening import in_dialog


def example() -> PCAController:
    return PCAController(iris())


def warm_up() -> None:
    """Read and fit a small table. A browser compiles code on its first use, which takes a while."""
    rows = "".join(f"{i % 11}.25,{i * i % 7},{i % 3}.5\n" for i in range(50))
    table("sample.csv", f"a,b,c\n{rows}".encode())


def table(name: str, content: bytes) -> PCAController:
    """The widget for a file's table, or for its matrix."""
    try:
        data, origin = opened(name, content, {})
        return PCAController(Analysis.of_upload(data, FitOptions()), None, origin)
    except DataError as refusal:
        where = " To read it in another way, press “Reading options”." * bool(refusal.options)
        raise DataError(in_dialog(str(refusal)) + where) from None


def photo(name: str, pixels: bytes, height: int, width: int) -> SVDController:
    """The widget for a canvas's pixels: red, green, blue and alpha, row by row."""
    image = np.frombuffer(pixels, np.uint8).reshape(height, width, 4)
    # A canvas has no grey mode, and one plane is a third of the work.
    is_grey = (image[..., :2] == image[..., 1:3]).all()
    return SVDController(image[..., 2:] if is_grey else image, origin=Origin(*[literal(name)] * 2))


def saved_page(controller: Controller) -> str:
    """The widget as it stands, as one HTML file."""
    return controller.html(picture=False)


def script(controller: PCAController | SVDController) -> str:
    """A NumPy script that repeats the analysis, and that runs as it is beside the user's file."""
    if isinstance(controller, SVDController):
        reading = _photo_lines(controller, controller.call().origin.public)
        lines = controller.result.to_code(controller.state["rank"]).splitlines(keepends=True)
        # Its comment asks for the image, which has just been read.
        code = reading + "".join(line for line in lines if not line.startswith("#"))
        return f'{code}print(f"Rank {{k}} leaves an error of {{error:.6g}}.")\n'
    result, code = controller.result, controller.result.to_code()
    if (result.original.values.size if result.has_rows else result.n_features**2) > INLINE:
        given = data_lines(result) if result.has_rows else matrix_lines(result)
        code = code.replace(given, _reading_lines(controller))
    return f'{code}\nprint("The variance along each component:", eigenvalues, sep="\\n")\n'


def _reading_lines(controller: PCAController) -> str:
    """Lines that leave the file's matrix in ``covariance``, or its rows as read in ``X``."""
    if not controller.result.has_rows:
        last = "covariance = result.with_options(standardize=False).covariance"
    elif controller.result.steps:
        last = "X = np.array(result.original.values, dtype=float)"
    else:
        last = "X = result.rows(slice(None))"
    return (
        "import pca_widgets as pw  # only to read the file as the page did\n\n"
        f"widget = {controller.call().text(controller.controls())}\nresult = widget.result\n{last}"
    )


def _photo_lines(controller: SVDController, file: str) -> str:
    values = controller.result.matrix.values
    size, mode = values.shape[:-3:-1], "L" if values.ndim == 2 else "RGB"
    return (
        "from PIL import Image, ImageOps\n\n"
        f'photo = ImageOps.exif_transpose(Image.open({file})).convert("RGBA")\n'
        'photo = Image.alpha_composite(Image.new("RGBA", photo.size, "white"), photo)\n'
        "# A browser shrinks a photo in its own way, so the last digits may differ.\n"
        f'A = photo.convert("{mode}").resize({size})\n\n'
    )
