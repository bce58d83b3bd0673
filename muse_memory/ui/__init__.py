"""The local web page: a server for the files in `static/`, and the JSON API that they call."""
