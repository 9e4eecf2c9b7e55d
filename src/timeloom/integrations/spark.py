"""Annotates a Spark DataFrame of texts."""

from functools import cache
from typing import Any

import msgspec
from msgspec import inspect
from pyspark.sql import Column, DataFrame, functions, types

from timeloom.document import Document
from timeloom.errors import TimeloomError, UsageError
from timeloom.pipeline import Only, Pipeline, load

_OUTPUT = ("annotation", "error")
_RESULT = "_timeloom"
_SCALARS: dict[type, types.DataType] = {
    inspect.IntType: types.LongType(),
    inspect.FloatType: types.DoubleType(),
    inspect.BoolType: types.BooleanType(),
}


def annotate(
    frame: DataFrame,
    text: str = "text",
    date: str | None = None,
    *,
    model: str = "en",
    locale: str | None = None,
    only: Only | None = None,
) -> DataFrame:
    """The frame with the columns `annotation` and `error`, one of which is null in each row.

    `text` and `date` name columns. A frame's own `date` column is used by default.
    """
    date = date or _find_column_name(frame, "date")
    texts, dates = (
        _get_column(frame, text),
        _get_column(frame, date) if date else functions.lit(None),
    )
    for name in _OUTPUT:
        if taken := _find_column_name(frame, name):
            raise UsageError(f"the frame has a column {taken!r} already: rename it")
    # A wrong setting fails here, and not in every row.
    _load_pipeline(model, locale)("", only=only)

    def annotate_row(
        content: bytearray | None, written: str | None
    ) -> tuple[str | None, str | None]:
        if content is None:
            return None, "the text is null"
        try:
            document = _load_pipeline(model, locale)(content.decode(), written or None, only=only)
        except (TimeloomError, UnicodeError) as error:
            return None, str(error)
        except Exception as error:  # One row in ten million must not end the job.
            return None, f"{type(error).__name__}: {error}"
        return msgspec.json.encode(document).decode(), None

    # Spark may call a deterministic function again for each use of its result.
    call = functions.udf(
        annotate_row, "json string, error string", useArrow=False
    ).asNondeterministic()
    # As bytes, because Spark would put a mark in place of those that are not UTF-8.
    done = frame.withColumn(
        _RESULT, call(texts.cast("string").cast("binary"), dates.cast("string"))
    )
    schema = _convert_type(inspect.type_info(Document))
    assert isinstance(schema, types.StructType)
    columns = functions.from_json(done[_RESULT]["json"], schema), done[_RESULT]["error"]
    return done.withColumns(dict(zip(_OUTPUT, columns, strict=True))).drop(_RESULT)


def _find_column_name(frame: DataFrame, name: str) -> str | None:
    """The frame's own spelling of a name. Spark takes `Error` and `error` for one column."""
    matches = [column for column in frame.columns if column.lower() == name.lower()]
    return name if name in matches else next(iter(matches), None)


def _get_column(frame: DataFrame, name: str) -> Column:
    if not (column := _find_column_name(frame, name)):
        raise UsageError(f"there is no column {name!r}: choose from {', '.join(frame.columns)}")
    # Unquoted, a dot would reach into a struct.
    return frame[f"`{column.replace('`', '``')}`"]


@cache
def _load_pipeline(model: str, locale: str | None) -> Pipeline:
    """Spark keeps its Python workers, so each loads the model once."""
    return load(model, locale=locale)


def _convert_type(info: Any) -> types.DataType:
    """Spark's type for one of a document's."""
    if isinstance(info, inspect.StructType):
        fields = [
            types.StructField(field.encode_name, _convert_type(field.type)) for field in info.fields
        ]
        return types.StructType(fields)
    if isinstance(info, inspect.UnionType):
        return _convert_type(info.types[0])
    if isinstance(info, inspect.VarTupleType):
        return types.ArrayType(_convert_type(info.item_type))
    if isinstance(info, inspect.TupleType):
        return types.ArrayType(_convert_type(info.item_types[0]))
    return _SCALARS.get(type(info), types.StringType())
