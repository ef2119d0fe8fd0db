"""What would a tokenizer of my own gain, and how large should it be?"""

SUMMARY = "train a byte-level BPE, and see what each size buys"
PLACE = 110
