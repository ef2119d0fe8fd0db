"""What is wrong with a tokenizer, or worth knowing."""
