"""Every command, through the terminal, the library and the page, beside the obvious script."""
