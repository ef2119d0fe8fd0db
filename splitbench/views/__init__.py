"""What each view of the site asks of Python. `web` routes requests here."""
