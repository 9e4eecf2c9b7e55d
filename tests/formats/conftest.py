import pytest

from timeloom.formats import read


@pytest.fixture
def read_file(tmp_path):
    """Reads a file with this name and content. Gives its documents and its error messages."""

    def run(name, content, **options):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        errors = []
        documents = list(read(path, on_error=errors.append, **options))
        return documents, [str(error).removeprefix(f"{tmp_path}/") for error in errors]

    return run
