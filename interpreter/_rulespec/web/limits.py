"""The limits that the manual states for a server."""

MESSAGE_BYTES = 8192
MESSAGES_A_SECOND = 50
MESSAGES_AT_ONCE = 200
SECONDS_TO_JOIN = 5
PAGES = 900
PAGES_FOR_A_LINK = 50
# A page that has left this many messages unread is dropped. It catches up when it joins again.
UNREAD_MESSAGES = 100
TABLES = 1000
NAME_LENGTH = 30
NOTE_LENGTH = 500
NOTES_OF_A_PLAYER = 200
LOG_STEPS = 500
