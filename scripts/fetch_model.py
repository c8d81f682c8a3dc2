"""Puts the default embedding model in a folder, for tests and for machines that are offline."""

import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from memorygraph.text.model_files import DEFAULT_MODEL, locate


def main(folder: Path) -> None:
    with TemporaryDirectory() as cache:
        files = locate(DEFAULT_MODEL, Path(cache))
        folder.mkdir(parents=True, exist_ok=True)
        for file in files:
            shutil.copyfile(file, folder / file.name)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
