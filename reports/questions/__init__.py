"""One module for each built-in question, and for each page of the report that is for players."""
