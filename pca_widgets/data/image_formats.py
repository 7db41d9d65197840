"""The picture files that are read, known by their names."""

import os
from pathlib import Path

# Pillow knows more, but some of those formats are read by running another program.
IMAGE_FORMATS = {
    ".avif": "AVIF", ".bmp": "BMP", ".gif": "GIF", ".jfif": "JPEG", ".jp2": "JPEG2000",
    ".jpeg": "JPEG", ".jpg": "JPEG", ".pbm": "PPM", ".pgm": "PPM", ".png": "PNG", ".ppm": "PPM",
    ".tga": "TGA", ".tif": "TIFF", ".tiff": "TIFF", ".webp": "WEBP",
}  # fmt: skip


def is_image_path(path: object) -> bool:
    """Whether `path` is the name of a picture file."""
    return isinstance(path, str | os.PathLike) and Path(path).suffix.lower() in {
        *IMAGE_FORMATS,
        ".heic",
        ".heif",
    }
