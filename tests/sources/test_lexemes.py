"""Lexemes against Python's own tokenizer, and against model-written code and its lexemes."""

import io
import keyword
import random
import subprocess
import sys
import tokenize

import pytest

from splitbench.sources.texts.corpora.base import Sample
from splitbench.sources.texts.corpora.code import CodeCorpus
from splitbench.sources.texts.languages import CODE_LANGUAGES
from splitbench.sources.texts.lexemes import LEXED_CHARACTERS, excerpts, lexed
from splitbench.sources.texts.lexing import lex
from tools import lexemes

# A space parts the lexemes. An identifier is in ‹ and ›, and an operator in « and ».
CASES = {
    "python": ("x **= f(a)[1:]  # no\ny = 'no'", "‹x› «**=» ‹f› ( ‹a› ) [ 1 : ] ‹y› ="),
    "javascript": ("a?.b !== c => (/no/)", "‹a› «?.» ‹b› «!==» ‹c› «=>» ( )"),
    "java": (
        "import a.b;\nList<List<T>> x = y >> 2;",
        "import ‹a› . ‹b› ; ‹List› < ‹List› < ‹T› > > ‹x› = ‹y› «>>» 2 ;",
    ),
    "c": ("x=-**p->q<<1; /* no */", "‹x› = - * * ‹p› «->» ‹q› «<<» 1 ;"),
    "cpp": ("std::cout << n>>1;", "‹std› «::» ‹cout› «<<» ‹n› «>>» 1 ;"),
    "c-sharp": ('[Route("no")]\nx ??= 1.5m;', "[ ‹Route› ( ) ] ‹x› «??=» 1.5m ;"),
    "php": ("$a->b([]); // no", "‹$a› «->» ‹b› ( [ ] ) ;"),
    "typescript": ("let a = { b: 3.5 };", "let ‹a› = { ‹b› : 3.5 } ;"),
    "go": ("v, ok := <-ch", "‹v› , ‹ok› «:=» «<-» ‹ch›"),
    "rust": ("let r: &'a T = 1..=n;", "let ‹r› : & ‹'a› ‹T› = 1 «..=» ‹n› ;"),
    "html": (
        '<p id="no">No</p><script>a++</script>',
        "< ‹p› ‹id› = > «</» ‹p› > < ‹script› > ‹a› «++» «</» ‹script› >",
    ),
    "css": (".a-b::after { top: 2px }", ". ‹a-b› «::» ‹after› { top : 2 px }"),
    "sql": ("SELECT b FROM t WHERE b <> 1.5 -- no", "SELECT ‹b› FROM ‹t› WHERE ‹b› «<>» 1.5"),
    "shell": ("ls -la >> out.txt && echo $x", "‹ls› -la «>>» out.txt «&&» ‹echo› ‹$x›"),
    "ruby": ("a <=> 2.5 # no", "‹a› «<=>» 2.5"),
    "yaml": ("---\na: no more\nb: [1, no]\nc: true", "«---» ‹a› : ‹b› : [ 1 , ] ‹c› : true"),
    "json": ('{"a": [{"no more": "no"}], "b": 1}', "{ ‹a› : [ { : } ] , ‹b› : 1 }"),
    "markdown": ("## No\n\n- no **no** `no`\n\n```python\nno = 1\n```\n", "«##» - «**» «**»"),
    "dockerfile": ("# no\nRUN make && \\\n  make -j", "RUN ‹make› «&&» ‹make› -j"),
    "powershell": (
        "$a | ForEach-Object { $_ -lt 2.5 }",
        "‹$a› | ‹ForEach-Object› { ‹$_› «-lt» 2.5 }",
    ),
}
_AROUND = {"identifier": "‹{}›", "operator": "«{}»", "other": "{}"}


def written(code, language):
    return " ".join(_AROUND[kind].format(code[a:b]) for a, b, kind in lex(code, language))


@pytest.mark.parametrize("language", CODE_LANGUAGES)
def test_each_language_is_cut_as_its_grammar_cuts_it(language):
    code, expected = CASES[language]
    assert written(code, language) == expected
    assert written("\n\n" + code.replace("\n", "\r\n"), language) == expected


@pytest.mark.parametrize(
    ("language", "code", "expected"),
    [
        ("cpp", "cin>>n;", "‹cin› «>>» ‹n› ;"),
        ("rust", "a>>b", "‹a› «>>» ‹b›"),
        ("c", "v[i-1]", "‹v› [ ‹i› - 1 ]"),
        ("typescript", "f({k:v.w, n: null})", "‹f› ( { ‹k› : ‹v› . ‹w› , ‹n› : null } )"),
    ],
)
def test_code_without_spaces_has_the_same_lexemes(language, code, expected):
    assert written(code, language) == expected


def test_php_is_code_without_its_opening_tag_and_not_before_one():
    assert written("No <?php $a = 1; ?> no", "php") == written("$a = 1;", "php") == "‹$a› = 1 ;"


def test_python_s_lexemes_are_those_of_its_own_tokenizer():
    kinds = (tokenize.NAME, tokenize.OP, tokenize.NUMBER)
    for program in CodeCorpus().sample("python").documents:
        # Pygments looks inside f-strings, and takes a decorator with its sign.
        code = "".join(
            line for line in program.splitlines(True) if not ('f"' in line or "@" in line)
        )
        tokens = [
            t for t in tokenize.generate_tokens(io.StringIO(code).readline) if t.type in kinds
        ]
        found = lex(code, "python")
        assert [code[a:b] for a, b, _ in found] == [token.string for token in tokens]
        names = [t.string for t in tokens if t.type == tokenize.NAME]
        identifiers = [code[a:b] for a, b, kind in found if kind == "identifier"]
        assert identifiers == [name for name in names if not keyword.iskeyword(name)]


@pytest.mark.parametrize("language", CODE_LANGUAGES)
def test_lexemes_are_in_order_and_inside_any_text(language):
    rng, corpus = random.Random(language), CodeCorpus()
    text = "".join(corpus.sample(language).documents) + "é日😀\r\0\\"
    for _ in range(20):
        starts = [rng.randrange(len(text)) for _ in range(12)]
        code = "".join(text[start : start + rng.randrange(40)] for start in starts)
        edges = [edge for lexeme in lex(code, language) for edge in lexeme[:2]]
        assert [0, *edges, len(code)] == sorted([0, *edges, len(code)])
        assert all(code[a:b].strip() for a, b in zip(edges[::2], edges[1::2], strict=True))


def test_the_stored_lexemes_are_those_that_pygments_gives():
    assert lexemes.PATH.read_text(encoding="utf-8") == lexemes.generated()
    for language in CODE_LANGUAGES:
        for text, found in lexed(CodeCorpus().sample(language)):
            assert found and found == lex(text, language)


def test_a_survey_of_the_built_in_code_does_not_import_pygments():
    program = (
        "import sys, splitbench as sb\n"
        "rows = sb.run_survey('char', 'code', workers=1, cache=False).rows\n"
        "print(sum(row.lexemes > 0 for row in rows), 'pygments' in sys.modules)"
    )
    printed = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert printed.stdout == "20 False\n"


def test_a_large_sample_is_lexed_in_whole_lines_from_all_over_it():
    documents = [f"v{n} = {n}\n" * 1000 for n in range(240)]
    chosen = excerpts(documents)
    assert {text.split()[0] for text in chosen} == {f"v{n}" for n in range(0, 240, 20)}
    assert 0.99 * LEXED_CHARACTERS < sum(map(len, chosen)) <= LEXED_CHARACTERS
    found = lexed(Sample("own", "python", tuple(documents)))
    assert [len(one.lexemes) for one in found] == [3 * text.count("\n") for text in chosen]
    assert excerpts(documents[:7]) == tuple(documents[:7])
    assert excerpts(["a" * 10**6]) == ("a" * LEXED_CHARACTERS,)
