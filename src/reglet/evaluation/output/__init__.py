"""An evaluation as a terminal summary, JSON, CSV and an HTML report."""

from reglet.evaluation.output.csv_tables import write_csv, write_summary_csv
from reglet.evaluation.output.json_form import to_json
from reglet.evaluation.output.report import write_html
from reglet.evaluation.output.terminal import print_failures, print_summary, print_warnings

__all__ = [
    "print_failures",
    "print_summary",
    "print_warnings",
    "to_json",
    "write_csv",
    "write_html",
    "write_summary_csv",
]
