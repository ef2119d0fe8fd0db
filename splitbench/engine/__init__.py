"""Pretrained tokenizers: normalize > split > model > decode."""
