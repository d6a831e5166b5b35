"""The entry points that Python calls. Each job is compiled by itself, when it is first wanted."""
