"""Notes on how a picture was read."""

from pca_widgets.text.notes import shareable_note


@shareable_note
def transparency_flattened() -> str:
    return "Transparent parts were laid over white."


@shareable_note
def one_frame_used() -> str:
    return "The file holds several frames; one is used."


@shareable_note
def photo_turned() -> str:
    return "The photo was turned the right way up, as its camera recorded."
