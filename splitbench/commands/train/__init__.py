"""What would a tokenizer of my own gain, and how large should it be?"""
