"""The local web page: a server for the files in `static/`, and a JSON API over the service."""
