"""Each remedy in the command's own words."""

from splitbench.errors import Remedy

WORDS = {
    Remedy.ENCODING: "Save it as UTF-8, or name its encoding with --encoding, such as cp1252 or "
    "utf-16.",
    Remedy.UTF16: "Save it as UTF-8, or give --encoding utf-16-le or utf-16-be.",
    Remedy.LINE_ENDS: "--keep-line-ends counts them as they are.",
    Remedy.SAMPLE_SIZE: "A survey's --sample-mb changes that.",
    Remedy.PARALLEL: "If they are translations, --parallel gives premiums.",
    Remedy.COLUMN: "Name the column that holds the text with --column.",
    Remedy.WHOLE_FILES: "Or pass --whole-files to read each file as one text.",
    Remedy.OVER: "Choose --over drop or --over truncate.",
    Remedy.ROW: "Choose one with --row N.",
    Remedy.MATCH_SPECIAL: "If they are prompts that a template made, pass --match-special.",
    Remedy.SKIP_FILES: "Or pass --skip-bad to leave such files out.",
    Remedy.SKIP_BAD: "Mend it, or pass --skip-bad.",
    Remedy.PATTERN: "Give --pattern its regular expression or a preset's name.",
    Remedy.CHAT_TEMPLATE: "Choose a chat model, or give --chat-template FILE.",
    Remedy.OTHER_TEMPLATE: "Another template, given with --chat-template FILE, may keep it.",
    Remedy.TOKENIZER_NAMES: "`splitbench list` shows the short names.",
    Remedy.LANGUAGE_NAMES: "`splitbench survey --list-languages` lists every name.",
    Remedy.NATURAL_CORPUS: "Try --corpus fineweb, or your own text.",
    Remedy.CODE_CORPUS: "Try --corpus code or starcoder.",
    Remedy.OWN_TEXTS: "For your own text, give --corpus a file or a folder.",
    Remedy.LESS_MEMORY: "Run again, which does only the rest, with fewer --workers or a smaller "
    "--sample-mb.",
    Remedy.ENGINE: "Use --engine auto or python.",
    Remedy.FIT: "`splitbench fit` makes the documents fit: it splits, drops or truncates them.",
    Remedy.EVAL: "Give text from another source with --eval.",
    Remedy.MORPHEME_LANGUAGE: "Name the file after it, or say it as in --morphemes de=words.tsv.",
    Remedy.PREVIEW: "--preview adds examples from your own files.",
    Remedy.DETAILS: "--details shows them all.",
    Remedy.TRAINING_TEXT: "Give --train a file in which words like these recur.",
    Remedy.MERGES: "Raise --num-merges.",
    Remedy.VOCAB_SIZE: "Raise --vocab-size.",
    Remedy.TOKEN_LENGTH: "Raise --max-token-length.",
    Remedy.SAVE_RESULT: "Save one with `-o FILE.json`, as in `splitbench survey -o r.json`.",
}
