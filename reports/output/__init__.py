"""From answers to the files of a run folder: JSON, CSV, charts and the page."""
