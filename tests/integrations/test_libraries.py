"""spaCy, pandas and Spark."""

import datetime
import pickle
import sys

import msgspec
import pytest

import timeloom

pytestmark = pytest.mark.extras


def test_spacy_finds_the_component_by_name_and_can_store_its_results():
    import spacy
    from spacy.tokens import DocBin

    nlp = spacy.blank("en")
    nlp.add_pipe("timeloom", config={"date": "2024-03-06"})
    doc = nlp.make_doc("😀 She resigned on Monday.")
    doc._.date = "2024-03-13"
    stored = DocBin(store_user_data=True, docs=[pickle.loads(pickle.dumps(nlp))(doc)])
    (doc,) = DocBin().from_bytes(stored.to_bytes()).get_docs(nlp.vocab)
    assert [(span.text, span._.when) for span in doc.spans["events"]] == [
        ("resigned", "2024-03-11")
    ]
    other, empty = nlp.pipe(["She left on Monday.", ""])
    assert [span._.value for span in other.spans["times"]] == ["2024-03-04"]
    assert doc._.timeloom["date"] == "2024-03-13" and not empty.spans["events"]


def test_spacy_keeps_the_values_of_two_times_in_one_token():
    import spacy
    from spacy.tokens import Doc, DocBin

    nlp = spacy.blank("en")
    nlp.add_pipe("timeloom", config={"only": "times"})
    doc = nlp("He ruled 1939–1945.")
    assert [span.text for span in doc.spans["times"]] == ["1939–1945"] * 2
    assert not doc.spans["events"]
    stored = DocBin().from_bytes(DocBin(store_user_data=True, docs=[doc]).to_bytes())
    with pytest.warns(UserWarning, match="W101"):
        joined = Doc.from_docs([nlp("Now then."), doc])
    vocab = spacy.blank("en").vocab
    for each in (doc, *stored.get_docs(vocab), Doc(vocab).from_bytes(doc.to_bytes()), joined):
        assert [span._.value for span in each.spans["times"]][-2:] == ["1939", "1945"]
    doc.spans["times"][1]._.value = "1944"
    assert [span._.value for span in doc.spans["times"]] == ["1939", "1944"]


def test_spacy_s_workers_and_a_saved_pipeline_agree_with_python(loom, tmp_path):
    import spacy

    nlp = spacy.blank("en")
    with pytest.raises(timeloom.UsageError, match="'soon' is not a date"):
        nlp.add_pipe("timeloom", config={"date": "soon"})
    nlp.add_pipe("timeloom", config={"date": "2024-03-06"})
    nlp.to_disk(tmp_path)
    texts = ["\ufeff 😀 Rene\u0301e  left\r\non\u00a0Monday.\tShe\u200b called today.", " \n"]
    for text, doc in zip(texts, spacy.load(tmp_path).pipe(texts, n_process=2), strict=True):
        expected = loom(text, "2024-03-06")
        assert msgspec.convert(doc._.timeloom, timeloom.Document) == expected
        assert [(s.id_, s.start_char, s.end_char, s._.when) for s in doc.spans["events"]] == [
            (event.id, event.start, event.end, event.when) for event in expected.events
        ]


def test_to_pandas(story):
    document = story("a b c 1066 2024-03-04", "a IS_INCLUDED 1066, b IS_INCLUDED 2024-03-04")
    frame = timeloom.Timeline(document).to_pandas()
    assert list(frame.event) == ["a", "b", "c"]
    assert list(frame.earliest.dt.year[:2]) == [1066, 2024] and frame.latest.isna()[2]
    assert list(timeloom.Timeline([]).to_pandas().columns) == list(frame.columns)


@pytest.fixture(scope="module")
def spark(tmp_path_factory):
    from pyspark.sql import SparkSession

    builder = SparkSession.builder.master("local-cluster[2,1,512]")
    builder = builder.config("spark.ui.enabled", "false").config("spark.executor.memory", "512m")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("spark"))
        patch.setenv("PYSPARK_PYTHON", sys.executable)
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        patch.setenv("SPARK_LOCAL_HOSTNAME", "localhost")
        with builder.getOrCreate() as session:
            yield session


def annotate(frame, *names, **options):
    from timeloom.integrations.spark import annotate

    return annotate(frame, *names, **options).collect()


def as_document(row):
    return msgspec.convert(row.annotation.asDict(True), timeloom.Document)


def test_spark_s_executors_agree_with_a_local_run(spark, loom):
    texts = [f"She resigned on Monday. Shares fell {n} days later." for n in range(2, 10)]
    texts += ["", '😀\0 "She" left\\\u2028on Monday.']
    rows = [(text, "2024-03-06") for text in texts]
    rows += [(None, None), ("She left.", "soon")]
    *good, null, undated = annotate(spark.createDataFrame(rows, "text string, date string"))
    assert list(map(as_document, good)) == [loom(text, "2024-03-06") for text in texts]
    assert {row.error for row in good} == {None} == {null.annotation, undated.annotation}
    assert null.error == "the text is null" and "'soon' is not a date" in undated.error


def test_spark_takes_empty_partitions_several_batches_and_large_texts(spark):
    years = spark.range(1800, 2050, numPartitions=2).selectExpr("concat('In ', id, '.') text")
    large = "concat(repeat(' ', id), 'In 2050.') text"
    frame = years.union(years.where("text = ''"))
    frame = frame.union(spark.range(3 * 10**6, 10**7 + 1, 7 * 10**6, 2).selectExpr(large))
    *good, too_long = annotate(frame, only="times")
    assert [row.annotation.times[0].value for row in good] == list(map(str, range(1800, 2051)))
    assert good[-1].annotation.text == good[-1].text
    assert "limit of 10,000,000 characters" in too_long.error


def test_spark_reads_a_timestamp_on_the_clock_of_the_session(spark):
    instant = datetime.datetime(2024, 3, 6, 23, 30, tzinfo=datetime.UTC)
    row = "She left yesterday.", instant, instant.date()
    frame = spark.createDataFrame([row], "text string, sent timestamp, date date")
    spark.conf.set("spark.sql.session.timeZone", "Asia/Tokyo")
    try:
        found = [annotate(frame, date=name)[0].annotation for name in ("sent", "date")]
    finally:
        spark.conf.unset("spark.sql.session.timeZone")
    assert [(each.date, each.times[0].value) for each in found] == [
        ("2024-03-07T08:30", "2024-03-06"),
        ("2024-03-06", "2024-03-05"),
    ]


def test_spark_s_columns_are_found_as_spark_finds_them(spark):
    frame = spark.createDataFrame([("She left yesterday.", "2024-03-06")], ["mail.body", "Date"])
    assert annotate(frame, "Mail.Body")[0].annotation.times[0].value == "2024-03-05"
    with pytest.raises(timeloom.UsageError, match="has a column 'Error' already"):
        annotate(frame.withColumnRenamed("Date", "Error"), "mail.body")
