"""The tables that end a sweep."""

from cgain.report.comparison.sorting import sort_into_studies
from cgain.report.comparison.tables.headline import score_tables, unfinished_table
from cgain.report.comparison.tables.readings import readings_tables
from cgain.report.rendering.terminal import print_table
from cgain.store.run import Contents


def print_tables(contents: Contents) -> None:
    """Each study's scores and readings, and then the runs that did not finish."""
    studies = sort_into_studies(contents)
    tables = [table for study in studies for table in score_tables(study)]
    tables += [table for study in studies for table in readings_tables(study, studies)]
    for table in filter(None, [*tables, unfinished_table(studies)]):
        print_table(table)
