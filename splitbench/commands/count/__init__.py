"""How many tokens some documents are, whether they fit, and what they cost."""

SUMMARY = "count the tokens of files, folders, data sets and chats"
PLACE = 20
