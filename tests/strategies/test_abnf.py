import re
from random import Random
from textwrap import indent
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gamefuzz.errors import InputError
from gamefuzz.model.programs import shipped_programs
from gamefuzz.model.tracing import Mutation
from gamefuzz.targets.programs.grammar.edits import AbnfGrammar
from gamefuzz.targets.programs.grammar.reading import read_grammar
from gamefuzz.workflows.strategies.mutations import mutated
from gamefuzz.workflows.strategies.nodes import Node

pytestmark = pytest.mark.xdist_group("strategies")

PHONE = shipped_programs()["baresip"]
LETTER = """\
; A letter; "quoted" = no rule
letter = greeting CRLF "Size: " size CRLF CRLF
         [text]   ; may be missing

greeting = "Hi;" SP name
greeting =/ %s"Dear" 0<anything>
name = 1*name-char
name-char = ALPHA / "-"
size = 1*DIGIT ; @length-of Text
text = 1*(name CRLF)
unused = <left to the reader> missing
"""
SEED = b"Hi; Bob\r\nSize: 8\r\n\r\nab\r\ncd\r\n"


def load(folder, content=LETTER, start="letter"):
    (folder / "g.abnf").write_bytes(content.encode() if isinstance(content, str) else content)
    return read_grammar(folder / "g.abnf", start)


@pytest.fixture(scope="module")
def letter(tmp_path_factory):
    return load(tmp_path_factory.mktemp("abnf"))


@pytest.fixture(scope="module")
def sip():
    return read_grammar(PHONE.grammar, PHONE.start)


def mutant(grammar, tree, place, mutation, random, near=()):
    node = Node(SimpleNamespace(message=tree), place, "")
    return mutated(grammar, random, node, mutation, near)


def mutants(letter, rule, mutation, near=(), max_bytes=8192):
    tree, random = letter.parse(SEED), Random(1)
    place = next(place for place, node, _ in tree.nodes() if node.rule == rule)
    grammar = AbnfGrammar(letter.rules, (), max_bytes)
    return [mutant(grammar, tree, place, mutation, random, near).text for _ in range(100)]


@settings(max_examples=15)
@given(st.integers(0, 2**32))
def test_generated_requests_parse_and_count_their_bodies(sip, seed):
    (tree,) = AbnfGrammar(sip.rules, (), 65_507).first_messages(Random(seed))
    assert sip.parse(tree.text).text == tree.text
    body = tree.text.partition(b"\r\n\r\n")[2]
    assert {int(it.text) for _, it, _ in tree.nodes() if it.rule == "body-length"} <= {len(body)}


@settings(max_examples=5)
@given(st.integers(0, 2**32))
def test_a_seed_with_a_regenerated_node_parses(sip, invite, seed):
    random = Random(seed)
    place, _, _ = random.choice(list(invite.nodes()))
    text = AbnfGrammar(sip.rules, (), 65_507).regenerated(invite, place, random).text
    assert sip.parse(text).text == text


@pytest.fixture(scope="module")
def invite(sip):
    return sip.read_seed(PHONE.seeds[0])


def test_the_shipped_invite_is_sent_as_written_with_crlf(invite):
    assert invite.text == PHONE.seeds[0].read_bytes().replace(b"\n", b"\r\n")


def test_any_chain_of_mutations_keeps_offsets_and_the_limit(sip, invite):
    grammar, tree, random = AbnfGrammar(sip.rules, (), 700), invite, Random(1)
    for _ in range(200):
        nodes = list(tree.nodes())
        assert all(tree.text.startswith(node.text, start) for _, node, start in nodes)
        tree = mutant(grammar, tree, random.choice(nodes)[0], random.choice([*Mutation]), random)
        assert len(tree.text) <= 700
        tree = invite if tree.is_leaf else tree


def test_nodes_are_fields_and_not_letters(letter):
    nodes = [(node.rule, start, node.text) for _, node, start in letter.parse(SEED).nodes()]
    assert [each for each in nodes if each[0] != "CRLF"] == [
        ("letter", 0, SEED),
        ("greeting", 0, b"Hi; Bob"),
        ("name", 4, b"Bob"),
        ("size", 15, b"8"),
        ("text", 20, b"ab\r\ncd\r\n"),
        ("name", 20, b"ab"),
        ("name", 24, b"cd"),
    ]


def test_the_four_mutations_change_only_their_node(letter):
    def names(*arguments):
        made = mutants(letter, "name", *arguments)
        return {re.fullmatch(rb"(?s)Hi; (.*)" + re.escape(SEED[7:]), it)[1] for it in made}

    assert names(Mutation.BOUNDARY) >= {b"", b"\x00", b"\x07", b"\x1f", b"\xff"}
    assert names(Mutation.BOUNDARY, (b"Eve",)) == {b"Eve"}
    repeats = [re.fullmatch(rb"(Bob|%s)\1{15,255}", it)[1] for it in names(Mutation.REPEAT)]
    assert set(repeats) == {b"Bob", b"%s"}
    own = names(Mutation.OWN_RULE)
    assert len(own) > 50
    assert all(re.fullmatch(rb"[A-Za-z-]+", it) for it in own)
    assert {b"Dear", b"\r\n", b" "} <= names(Mutation.OTHER_RULE)


@pytest.mark.parametrize("mutation", Mutation)
def test_a_length_follows_what_it_measures_even_when_that_is_cut(letter, mutation):
    made = mutants(letter, "text", mutation, max_bytes=150)
    for message in made:
        size, text = re.fullmatch(rb"(?s)Hi; Bob\r\nSize: (\d+)\r\n\r\n(.*)", message).groups()
        assert int(size) == len(text)
    assert max(map(len, made)) <= 150
    assert len(set(map(len, made))) > 1


def test_a_mutated_length_stays_wrong(letter):
    grammar, tree = AbnfGrammar(letter.rules, (), 100), letter.parse(SEED)
    places = {node.rule: place for place, node, _ in tree.nodes()}
    assert b"-1" in grammar.boundaries(tree, places["size"], ())
    tree = grammar.with_value(grammar.with_value(tree, places["size"], b"-1"), places["text"], b"x")
    assert tree.text == b"Hi; Bob\r\nSize: -1\r\n\r\nx"


@pytest.mark.parametrize(
    ("rules", "typed", "sent"),
    [
        ('m = all ":" *ALPHA', b"1:abcdefgh", b"11:abcdefgh"),
        ('m = outer ":" body', b"1:1:abcdefghijkl", b"15:12:abcdefghijkl"),
        ('m = body ":" outer', b"100:a:100", b"1:a:3"),
    ],
)
def test_a_length_counts_the_digits_of_the_lengths_within_it(tmp_path, rules, typed, sent):
    rules += """
        all = 1*DIGIT ; @length-of m
        outer = 1*DIGIT ; @length-of body
        inner = 1*DIGIT ; @length-of word
        body = inner ":" word
        word = *ALPHA"""
    (tmp_path / "seed").write_bytes(typed)
    assert load(tmp_path, rules, "m").read_seed(tmp_path / "seed").text == sent


def test_a_rule_that_multiplies_itself_still_ends(tmp_path):
    tree = load(tmp_path, 'tree = "(" 5tree ")" / "x"', "tree")
    grammar, random = AbnfGrammar(tree.rules, (), 65_507), Random(1)
    texts = [grammar.first_messages(random)[0].text for _ in range(8)]
    assert all(text.count(b"x") == 4 * text.count(b"(") + 1 for text in texts)
    assert max(map(len, texts)) > 100


@pytest.mark.parametrize(
    "saved",
    [
        LETTER.replace("\n", "\r\n").encode("utf-8-sig"),
        LETTER.encode("utf-16"),
        indent(LETTER, "   ").replace(" = ", "\t=\xa0").rstrip().encode(),
        LETTER.replace("A letter", "Café")
        .replace("Size: ", "Size:\xa0")
        .replace("name = ", "name\n = ")
        .encode("cp1252"),
        LETTER.replace("SP name", "sp NAME").replace("\n         [", "\n\n[").encode(),
    ],
    ids=["windows", "utf-16", "indented", "accent", "case"],
)
def test_a_grammar_is_read_as_people_save_it(letter, tmp_path, saved):
    assert load(tmp_path, saved, "LETTER").rules == letter.rules


def test_a_core_rule_may_be_defined_again_for_one_file(tmp_path):
    own = load(tmp_path, "line = 1*DIGIT CRLF\nCRLF = LF\nDIGIT = %x30-31", "line")
    assert own.parse(b"10\n").text == b"10\n"
    with pytest.raises(InputError, match="from '2' on"):
        own.parse(b"12\n")
    assert load(tmp_path, "line = 1*DIGIT CRLF", "line").parse(b"12\r\n").text == b"12\r\n"


def test_core_rules_follow_a_files_changes_to_those_that_they_are_made_of(tmp_path):
    rules = 'm = HEXDIG WSP ALPHA\nDIGIT = "z"\nSP = "__"\nwsp =/ ","\nalpha =/ "-"'
    own = load(tmp_path, rules, "m")
    grammar, random = AbnfGrammar(own.rules, (), 100), Random(1)
    texts = {grammar.first_messages(random)[0].text for _ in range(100)}
    assert all(re.fullmatch(rb"[zA-F](__|\t|,)[A-Za-z-]", own.parse(it).text) for it in texts)
    assert set(b"zA_\t,-") <= set(b"".join(texts))
    with pytest.raises(InputError, match="from '-' on"):
        load(tmp_path, "m = ALPHA", "m").parse(b"-")


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ('a = word\n    wrod\nword = "x"', ":2: a uses wrod, .* did you mean word"),
        ('; sums\na = b "+" / "1"\nb = *" " a', r":2: left recursion \(. -> . -> .\)"),
        ('a = b\nb = "x"\n  / <any text>', ":3: b has a prose value"),
        ('a = "x"\n\n  / ("y" | "z")\nb = "y"', r":3: not ABNF from '\| \"z\"\)' on"),
        ('a = ("x"\nb = "y"', ":1: not ABNF from the end"),
        ('a = "x"\nmy_rule = "y"', ":2: not ABNF from '_rule"),
        ('My grammar\na = "x"', ":1: expected `name = ...`"),
        ('a = "x"\nA = "y"', ":2: A is defined on line 1 too"),
        ('a = "x"\nb =/ "y"', ":2: .*no definition to add to"),
        ('a = b\nb = "x" b', ":2: no derivation of b ends"),
        ('a = 3*2"x"', ":1: .*less than min"),
        ("a = %x39-30", ":1: a has an empty range"),
        ('a = "x"\n / %x80-10FFFF', ":2: a has a value above %xFF"),
        ("a = b\nb = 1*DIGIT ; @length-of body", ":2: no message has a 'body'"),
        ("a = b c\nb = ALPHA ; @length-of c\nc = *BIT", ":2: b cannot hold a length"),
        ('b = "x"', " has no rule 'a' to start from"),
        ("; nothing", " has no rule;"),
    ],
)
def test_a_wrong_grammar_is_refused_by_line(tmp_path, text, error):
    with pytest.raises(InputError, match=f"g.abnf{error}"):
        load(tmp_path, text, "a")


@pytest.mark.parametrize(
    ("typed", "sent"),
    [
        (SEED, SEED),
        (b"Hi; Bob\nSize: 6\n\nab\ncd", SEED),
        (b"\xef\xbb\xbf" + SEED + b"\r\n", SEED),
        (b"Hi; Bob \nSize: 8\n\t\nab\ncd\n \n", SEED),
        (SEED.decode().encode("utf-16"), SEED),
        (b"Dear\nSize: 0\n", b"Dear\r\nSize: 0\r\n\r\n"),
    ],
)
def test_a_seed_is_read_as_people_save_it(letter, tmp_path, typed, sent):
    (tmp_path / "seed").write_bytes(typed)
    assert letter.read_seed(tmp_path / "seed").text == sent


@pytest.mark.parametrize("encoding", ["latin-1", "utf-8"])
def test_a_seed_keeps_its_bytes_when_its_line_ends_change(tmp_path, encoding):
    (tmp_path / "seed").write_text("café\n", encoding)
    grammar = load(tmp_path, "m = 1*%x20-FF CRLF", "m")
    assert grammar.read_seed(tmp_path / "seed").text == "café\r\n".encode(encoding)


def test_a_seed_that_nests_too_deeply_is_not_said_to_break_the_grammar(tmp_path):
    (tmp_path / "seed").write_bytes(b"1," * 2000 + b"1")
    with pytest.raises(InputError, match=r"seed:1: nests the rules of g.abnf too deeply"):
        load(tmp_path, 'm = DIGIT ["," m]', "m").read_seed(tmp_path / "seed")


def test_a_wrong_seed_is_refused_by_line(letter, tmp_path):
    (tmp_path / "seed").write_bytes(b"Hi; Bob\nSize: 6\n\nab\nc4d\n")
    with pytest.raises(InputError, match=r"seed:5: does not follow letter of g.abnf, from '4d' on"):
        letter.read_seed(tmp_path / "seed")
