"""The finished batches of an unfinished survey, kept on disk so that the same command resumes."""

import gzip
import json
import shutil
import zlib
from hashlib import sha256
from pathlib import Path

from lifesim.analysis.survey.batch import Batch
from lifesim.analysis.survey.spec import SurveySpec
from lifesim.files import write_atomically
from lifesim.jobs.cache import source_digest

FORMAT = 1


class Journal:
    """A folder with a file for each batch. A file that fails any check counts as not there."""

    def __init__(self, root: Path, spec: SurveySpec) -> None:
        identity = json.dumps([spec.inputs(), spec.census, source_digest()])
        self._key = f"v{FORMAT}-{sha256(identity.encode()).hexdigest()[:32]}"
        self._folder = root / self._key
        self._spec = spec

    def soups(self) -> int:
        """Return how many soups have been saved."""
        batches = self._spec.batches() if self._folder.exists() else ()
        return sum(len(seeds) for seeds in batches if self.read(seeds))

    def read(self, seeds: range) -> Batch | None:
        """Return the batch of these seeds, or None if it is missing or fails gzip's checksum."""
        try:
            label, batch = json.loads(gzip.decompress(self._file(seeds).read_bytes()))
        except (OSError, EOFError, ValueError, zlib.error):
            return None
        return Batch(*batch) if label == self._label(seeds) else None

    def write(self, seeds: range, batch: Batch) -> None:
        """Save a batch. Its file appears whole or not at all."""
        self._folder.mkdir(parents=True, exist_ok=True)
        record = json.dumps([self._label(seeds), batch]).encode()
        write_atomically(self._file(seeds), gzip.compress(record, 1))

    def discard(self) -> None:
        """Remove the folder, once the survey's results are out."""
        shutil.rmtree(self._folder, ignore_errors=True)

    def _file(self, seeds: range) -> Path:
        return self._folder / f"{seeds.start}.json.gz"

    def _label(self, seeds: range) -> str:
        return f"{self._key} {seeds.start} {seeds.stop}"
