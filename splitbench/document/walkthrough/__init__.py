"""The blocks that follow a text into its tokens, as text and as HTML."""
