"""What can be done with topics: save, edit, move, list, compare, link and sweep."""
