"""`fl report`: one HTML page that needs no network and no script."""

from forecastlog.views.report.page import is_report, report_page

__all__ = ["is_report", "report_page"]
