"""The pages of a PDF, as they would be printed."""

import math
import os
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import numpy as np
import pypdfium2 as pdfium

from gaze_reader.arrays import Image
from gaze_reader.errors import GazeReaderError
from gaze_reader.media.formats import damaged

DOTS_PER_INCH, POINTS_PER_INCH = 200, 72
MOST_PAGE_PIXELS = 24_000_000


def pdf_pages(path: Path) -> Iterator[Image]:
    """Damage is raised after the last page that can be drawn."""
    with path.open("rb") as file:
        file.seek(max(0, file.seek(0, os.SEEK_END) - 2**16))
        # PDFium mends what it can without a word.
        faults = [] if b"%%EOF" in file.read() else ["its end is missing"]
        try:
            document = pdfium.PdfDocument(file)
        except pdfium.PdfiumError as error:
            if error.err_code == pdfium.raw.FPDF_ERR_PASSWORD:
                raise GazeReaderError(f"{path} needs a password; save it without one") from None
            raise damaged(path, faults[0] if faults else error) from error
        with closing(document):
            document.init_forms()
            for index in range(len(document)):
                try:
                    with closing(document[index]) as page:
                        pixels = _drawn(page)
                except pdfium.PdfiumError:
                    faults.append(f"page {index + 1} cannot be drawn")
                else:
                    yield pixels
    if faults:
        raise damaged(path, faults[0])


def _drawn(page: pdfium.PdfPage) -> Image:
    area = max(math.prod(page.get_size()), 1)
    scale = min(DOTS_PER_INCH / POINTS_PER_INCH, math.sqrt(MOST_PAGE_PIXELS / area))
    with closing(page.render(scale, force_bitmap_format=pdfium.raw.FPDFBitmap_BGR)) as bitmap:
        return np.array(bitmap.to_numpy())
