"""The writers of a run folder's files: JSON, CSV, charts and pages."""
