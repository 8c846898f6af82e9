import html

from tests.analysis.synthetic import OPTIONS, create_warehouse, make_publisher, run_builders
from verity_eq.report.publish import write_reports
from verity_eq.runs.highlights import describe_findings


def test_the_printed_summary_has_the_sentences_of_the_report(tmp_path):
    connection = run_builders(
        create_warehouse(make_publisher("slanted", slant=0.4) + make_publisher("small", page_count=3))
    )
    heading, *sentences = describe_findings(connection)
    (path,) = write_reports(connection, ["slanted"], tmp_path, OPTIONS)
    report = html.unescape(path.read_text(encoding="utf-8"))
    assert heading.startswith("slanted has ") and sentences[0].startswith("  Adjectives about looks are")
    assert all(f">{sentence.removesuffix(' (Fragile.)').strip()}</p>" in report for sentence in sentences)
