"""Where catalogue files are found: among the shipped data, and in the places that a user names."""

from collections.abc import Iterable
from pathlib import Path

from nubes.catalog.model import CatalogError
from nubes.common.files import unreadable
from nubes.common.messages import tr

DATA = Path(__file__).parents[1] / "data"


def shipped_files() -> list[Path]:
    return sorted(DATA.glob("services/*.yaml")) + sorted(DATA.glob("corrections/*.yaml"))


def is_shipped(path: Path) -> bool:
    return path.is_relative_to(DATA)


def catalog_files(places: Iterable[Path]) -> list[Path]:
    """Lists the files in `places`, each of which is a file or a folder."""
    files = []
    for place in places:
        try:
            files += sorted(filter(_is_catalog_file, place.iterdir()))
        except NotADirectoryError:
            files.append(place)
        except OSError as error:
            raise CatalogError(unreadable(place, error).message, remedies=[tr("Check NUBES_CATALOG_PATH.")]) from None
    return files


def _is_catalog_file(path: Path) -> bool:
    return path.suffix.lower() in (".yaml", ".yml") and not path.name.startswith(".")
