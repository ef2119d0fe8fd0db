"""Read the tokenizer in a GGUF file, to give the ids of llama.cpp.

Two of its faults are not copied. It crashes on 60,000 letters under the DeepSeek patterns, and in
`t5` it spoils a character that shares its first byte with a user-defined token.
"""
