"""Measures each reader's words per CPU-second at two sizes, beside the cost of annotating.

Usage: python benchmarks/readers.py [--words 5000] [--ocr]
"""

import argparse
import io
import pickle
import random
import time
from pathlib import Path

import outlook_files
from file_writers import WRITERS, write_mail, write_scan, write_text, write_zip

import timeloom
from timeloom.formats.catalogue import BY_SUFFIX
from timeloom.formats.source import Source

NAMES = ("Ann Lee", "Bo Berg", "The landlord", "The tenant", "Our engineer", "The insurer")
ACTIONS = (
    "inspected the north gate",
    "wrote to the council",
    "replaced the valve",
    "paid the rent",
)
REASONS = ("because the pump had failed again", "although nobody had asked for it", "as agreed")
MONTHS = ("January", "March", "May", "June", "September", "November")


def generate_content(word_count):
    """Returns sections of a heading, three paragraphs, a list item and a table of five rows."""
    choose = random.Random(word_count).choice

    def make_date():
        return f"{choose(range(1, 29))} {choose(MONTHS)} {choose(range(1990, 2024))}"

    def make_clause():
        return f"{choose(NAMES)} {choose(ACTIONS)}"

    def make_paragraph():
        return " ".join(f"{make_clause()} on {make_date()} {choose(REASONS)}." for _ in range(4))

    content = []
    # A section has about this many words.
    for _ in range(max(1, word_count // 230)):
        content += [("heading", "Events"), *(("paragraph", make_paragraph()) for _ in range(3))]
        content.append(("list_item", f"{make_date()}: {make_clause()}"))
        content.append(
            ("table", [["Date", "Event"], *([make_date(), make_clause()] for _ in range(5))])
        )
    return content


def split_content(content):
    """Returns each section of `content`, as the size of a typical mail."""
    return [content[start : start + 6] for start in range(0, len(content), 6)]


def write_mailbox(content):
    separator = b"From ann@example.org Mon Jan  6 09:00:00 2025\n"
    return b"".join(separator + write_mail(section) + b"\n" for section in split_content(content))


def write_outlook(content):
    properties = {outlook_files.BODY: write_text(content).decode()}
    return outlook_files.encode_storage(outlook_files.make_message(properties))


def write_calendar(content):
    texts = (
        write_text(section).decode().replace("\n", "\\n") for section in split_content(content)
    )
    event = "BEGIN:VEVENT\nDTSTART:20240311T090000Z\nDESCRIPTION:{}\nEND:VEVENT\n"
    return f"BEGIN:VCALENDAR\n{''.join(map(event.format, texts))}END:VCALENDAR\n".encode()


def write_archive(content):
    sections = enumerate(split_content(content))
    return write_zip({f"{number}.txt": write_text(section) for number, section in sections})


CONTAINER_WRITERS = {
    "a.mbox": write_mailbox,
    "a.msg": write_outlook,
    "a.ics": write_calendar,
    "a.zip": write_archive,
}


def read_documents(name, data):
    """Runs the reader in this process, so that its CPU time is counted, and pickles as it does."""
    suffix = Path(name).suffix
    source = Source(name, "a", suffix, io.BufferedReader(io.BytesIO(data)))
    return [
        pickle.loads(pickle.dumps(result)) for result in BY_SUFFIX[suffix].load_reader()(source)
    ]


def measure_speed(function, *arguments, repeat_count=3):
    """Returns the best rate in words per CPU-second of `function`, which returns documents."""
    rates = []
    for _ in range(repeat_count):
        start = time.process_time()
        documents = function(*arguments)
        seconds = time.process_time() - start
        rates.append(sum(len(document.text.split()) for document in documents) / seconds)
    return max(rates)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--words", type=int, default=5000, help="the smaller size")
    parser.add_argument(
        "--ocr", action="store_true", help="also read scans, at a tenth of the size"
    )
    options = parser.parse_args()
    sizes = (options.words, 10 * options.words)
    contents = [generate_content(size) for size in sizes]
    pipeline, text = timeloom.load(), WRITERS["a.txt"](contents[0]).decode()
    annotation_rate = measure_speed(lambda: [pipeline(text)], repeat_count=2)
    print(f"Annotating: {annotation_rate:,.0f} words per CPU-second\n")
    print(f"| Format | {sizes[0]:,} words | {sizes[1]:,} words | Cost beside annotating |")
    print("|---|--:|--:|--:|")

    def print_row(label, rates):
        cells = " | ".join(f"{float(f'{rate:.2g}'):,.0f}" for rate in rates)
        print(f"| {label} | {cells} | {annotation_rate / min(rates):.1%} |", flush=True)

    for name, write in (WRITERS | CONTAINER_WRITERS).items():
        rates = [measure_speed(read_documents, name, write(content)) for content in contents]
        print_row(f"`{name[1:]}`", rates)
    if options.ocr:
        scans = [write_scan(generate_content(size // 10)) for size in sizes]
        read_documents("a.pdf", scans[0])
        rates = [measure_speed(read_documents, "a.pdf", scan, repeat_count=1) for scan in scans]
        print_row("Scan, at a tenth of the size", rates)


if __name__ == "__main__":
    main()
