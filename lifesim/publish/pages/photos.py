"""Publish an author's photos without their position, camera data or other metadata."""

import warnings
from dataclasses import dataclass, field
from io import BytesIO
from pathlib import Path
from typing import Any

from lifesim.errors import LifesimError
from lifesim.figures.figure import Drawn
from lifesim.files import file_digest
from lifesim.jobs.cache import Job
from lifesim.jobs.runner import JobRunner
from lifesim.publish.config.own_files import OwnFiles
from lifesim.publish.pages.staging import Staging

_SUFFIXES = (".jpg", ".jpeg", ".jfif", ".png", ".webp", ".avif", ".tif", ".tiff", ".heic", ".heif")
# What Pillow reports of a picture that says only how to show it.
_HARMLESS = (
    *("jfif", "adobe", "progress", "dpi", "aspect", "icc_profile", "gamma", "srgb", "chromaticity"),
    *("transparency", "interlace", "background", "loop", "duration", "timestamp"),
    *("default_image", "disposal", "blend", "bbox"),
)
_COPIED = ("icc_profile", "transparency", "loop", "default_image")


@dataclass(frozen=True)
class _Photo:
    path: Path = field(compare=False)  # so that only the contents are in the job's key
    digest: str | None


def remove_photo_metadata(staging: Staging, runner: JobRunner, own: OwnFiles) -> None:
    """Replace each staged picture of the author's that has metadata with a copy that has none."""
    jobs = {
        name: Job(_clean_copy, (_Photo(path, file_digest(path)),))
        for name, path in (own.pages | own.patterns | own.static).items()
        if name.lower().endswith(_SUFFIXES) and staging.files.get(name) == path
    }
    runner.run(jobs.values())
    for name, job in jobs.items():
        for copy in runner.output(job).files.values():
            staging.files[name] = copy


def _clean_copy(photo: _Photo) -> Drawn[None]:
    from PIL import Image

    path = photo.path
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(path) as picture:
            picture.load()  # a PNG's text may follow its pixels
            is_clean = all(str(key).startswith(_HARMLESS) for key in picture.info)
            return Drawn({} if is_clean else {"photo": _without_metadata(picture)}, None)
    except (OSError, ValueError, Image.DecompressionBombError):
        if b"exif" in path.read_bytes().lower():
            raise LifesimError(
                f"{path}: cannot remove this photo's position and camera data; save it as JPEG"
            ) from None
        return Drawn({}, None)


def _without_metadata(picture: Any) -> bytes:
    """Encode the picture again in its own format, turned the right way up."""
    from PIL import ImageOps, ImageSequence, JpegImagePlugin

    options = {key: picture.info[key] for key in _COPIED if key in picture.info}
    is_jpeg = picture.format in ("JPEG", "MPO")  # an MPO is a JPEG with extra pictures after it
    frames, durations = [], []
    for frame in [picture] if is_jpeg else ImageSequence.Iterator(picture):
        upright = ImageOps.exif_transpose(frame)
        frames.append(upright)
        durations.append(frame.info.get("duration", 0))
        upright.info = {}
    if is_jpeg:
        sampling = JpegImagePlugin.get_sampling(picture)
        options |= {"qtables": picture.quantization, "subsampling": sampling}
    elif picture.format in ("WEBP", "AVIF"):
        options["quality"] = 95
    if len(frames) > 1:
        options |= {"save_all": True, "append_images": frames[1:], "duration": durations}
    file = BytesIO()
    frames[0].save(file, "JPEG" if is_jpeg else picture.format, **options)
    return file.getvalue()
