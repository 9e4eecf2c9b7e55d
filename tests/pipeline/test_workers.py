import pytest

from timeloom import Document, InputError, UsageError
from timeloom.pipeline.workers import iter_results


def make_documents(*texts):
    return [Document(id=f"d{number}", text=text) for number, text in enumerate(texts)]


def make_failing_work(error_type):
    def run_work(document):
        if not document.text:
            raise error_type("no text")
        return document

    return run_work


@pytest.mark.parametrize(
    ("error_type", "cause"),
    [(IndexError, "IndexError: no text"), (MemoryError, "needs more memory")],
)
def test_exception_fails_one_document_by_name(error_type, cause):
    errors = []
    results = iter_results(
        make_failing_work(error_type), make_documents("a", "", "c"), 1, errors.append
    )
    assert [document.id for document in results] == ["d0", "d2"]
    assert str(*errors).startswith(f"d1: can't be annotated ({cause}")


def test_exception_in_a_worker_fails_one_document(loom):
    errors = []
    results = loom.pipe(make_documents(None, "In 1990."), workers=2, on_error=errors.append)
    assert [document.id for document in results] == ["d1"]
    assert str(*errors).startswith("d0: can't be annotated (TypeError")


@pytest.mark.parametrize(("error_type", "on_error"), [(IndexError, None), (UsageError, print)])
def test_usage_error_or_missing_on_error_propagates(error_type, on_error):
    with pytest.raises(error_type):
        list(iter_results(make_failing_work(error_type), make_documents(""), 1, on_error))


@pytest.mark.parametrize("workers", [1, 2])
def test_failing_input_loses_no_earlier_document(loom, workers):
    def iter_texts():
        yield from make_documents("In 1990.", "In 1991.")
        raise InputError("the third can't be read")

    results = []
    with pytest.raises(InputError, match="third"):
        results.extend(
            document.id for document in loom.pipe(iter_texts(), only="times", workers=workers)
        )
    assert results == ["d0", "d1"]


def test_a_worker_that_dies_fails_one_document():
    # The work must be picklable without this module.
    code = "lambda d: d if d.text else __import__('os').kill(__import__('os').getpid(), 9)"
    errors, documents = [], make_documents("a", "", *"bcdefghijklm")
    results = iter_results(PickledLambda(code), documents, 2, errors.append)
    assert list(results) == [documents[0], *documents[2:]]
    assert str(*errors).startswith("d1: can't be annotated (its worker was killed")


class PickledLambda:
    def __init__(self, code):
        self.code = code

    def __reduce__(self):
        return eval, (self.code,)
