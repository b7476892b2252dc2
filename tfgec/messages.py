"""What a learner reads about an edit: a short title, and one sentence that says what to do."""

# ERRANT's error categories. A full type puts M (missing), U (unnecessary) or R (replace) in front.
TITLES = {
    "ADJ": "Adjective",
    "ADJ:FORM": "Comparative or superlative",
    "ADV": "Adverb",
    "CONJ": "Conjunction",
    "CONTR": "Contraction",
    "DET": "Article or determiner",
    "MORPH": "Word form",
    "NOUN": "Noun",
    "NOUN:INFL": "Plural form",
    "NOUN:NUM": "Singular or plural",
    "NOUN:POSS": "Possessive",
    "ORTH": "Capitals or spacing",
    "OTHER": "Wording",
    "PART": "Phrasal verb",
    "PREP": "Preposition",
    "PRON": "Pronoun",
    "PUNCT": "Punctuation",
    "SPELL": "Spelling",
    "VERB": "Verb",
    "VERB:FORM": "Verb form",
    "VERB:INFL": "Irregular verb",
    "VERB:SVA": "Subject-verb agreement",
    "VERB:TENSE": "Verb tense",
    "WO": "Word order",
}
_MARKS = {
    ",": "comma",
    ".": "full stop",
    "?": "question mark",
    "!": "exclamation mark",
    ";": "semicolon",
    ":": "colon",
    "-": "hyphen",
    **dict.fromkeys('"“”', "quotation mark"),
    **dict.fromkeys("'’", "apostrophe"),
}
_WORD_CLASSES = {
    "ADJ": "adjective",
    "ADV": "adverb",
    "CONJ": "linking word",
    "NOUN": "noun",
    "PREP": "preposition",
    "PRON": "pronoun",
    "VERB": "verb",
}
_REPLACEMENTS = {
    "ADJ:FORM": "The form of the adjective needed here is {new}, not {old}.",
    "CONTR": "Write {new} instead of {old}.",
    "MORPH": "This sentence needs another form of the word: {new}, not {old}.",
    "NOUN:INFL": "This noun does not take the usual plural ending: write {new}, not {old}.",
    "NOUN:POSS": "Check who or what this belongs to: write {new}, not {old}.",
    "PART": "This verb goes with {new}, not {old}.",
    "SPELL": "Check the spelling of {old}: you probably mean {new}.",
    "VERB:FORM": "The verb needs the form {new} here, not {old}.",
    "VERB:INFL": "This form of the verb is written {new}, not {old}.",
    "VERB:SVA": "The verb must agree with its subject: use {new}, not {old}.",
    "VERB:TENSE": "The tense that fits here is {new}, not {old}.",
    "WO": "Put these words in the order {new}.",
}
_ARTICLES = {"a", "an", "the"}


def category(error_type: str) -> str:
    """Drop the operation from a type: `R:VERB:SVA` gives `VERB:SVA`."""
    return error_type[2:] if error_type[:2] in {"M:", "R:", "U:"} else error_type


def title(error_type: str) -> str:
    """Name a type of error in a few plain words."""
    return TITLES.get(category(error_type), TITLES["OTHER"])


def explain(error_type: str, old: str, new: str, before: str = "", after: str = "") -> str:
    """Say how to get from `old` to `new`. `before` and `after` are the words on either side."""
    kind = category(error_type)
    old, new = " ".join(old.split()), " ".join(new.split())
    if old and new:
        return _explain_replacement(kind, old, new)
    changed = old or new
    if before[:1].isalnum() and (changed in _MARKS or not after[:1].isalnum()):
        where = f"after {_quote(before)}"
    else:
        where = f"before {_quote(after)}" if after[:1].isalnum() else "here"
    if changed in _MARKS:
        mark = _MARKS[changed]
        return f"Add {_a(mark)} {where}." if new else f"Remove the {mark} {where}."
    name = "article" if changed.lower() in _ARTICLES else _WORD_CLASSES.get(kind)
    thing = f"the {name} {_quote(changed)}" if name else _quote(changed)
    if new:
        return f"Add {thing} {where}."
    if changed.lower() in {before.lower(), after.lower()}:
        return f"Remove the repeated word {_quote(changed)}."
    return f"Remove {thing}, which is not needed {where}."


def _explain_replacement(kind: str, old: str, new: str) -> str:
    if old.lower() == new.lower():
        # An article that is tied to the edit keeps its own case.
        pairs = zip(old.split(), new.split(), strict=True)
        if len(changed := [pair for pair in pairs if pair[0] != pair[1]]) == 1:
            [(old, new)] = changed
    template = _template(kind, old, new)
    return template.format(old=_quote(old), new=_quote(new))


def _template(kind: str, old: str, new: str) -> str:
    was, now = old.lower(), new.lower()
    if old in _MARKS and new in _MARKS:
        return f"Use {_a(_MARKS[new])} here, not {_a(_MARKS[old])}."
    if new.startswith(". ") and was.lstrip(",;: ") == now[2:]:
        return "Begin a new sentence here: write {new}, not {old}."
    if old.startswith(". ") and now.lstrip(", ") == was[2:]:
        return "Join the two sentences: write {new}, not {old}."
    if was == now:
        return f"Write {{new}} with a {'small' if new.islower() else 'capital'} letter."
    if was.replace(" ", "") == now.replace(" ", ""):
        return f"Write {{new}} as {'separate words' if ' ' in new else 'one word'}."
    if was.replace(" ", "") == now.replace("-", ""):
        return "Write {new} with a hyphen."
    if was == now.replace("'", "").replace("’", ""):
        return "Write {new} with an apostrophe."
    if {was, now} == {"a", "an"}:
        return (
            f"Use {{new}}, not {{old}}, before a {'vowel' if now == 'an' else 'consonant'} sound."
        )
    if now.endswith(f" {was}") and now.split()[0] in _ARTICLES and now.count(" ") == 1:
        return f"Add the article {_quote(new.split()[0])} before {{old}}."
    if was.endswith(f" {now}") and was.split()[0] in _ARTICLES and was.count(" ") == 1:
        return f"Remove the article {_quote(old.split()[0])}, and begin with {{new}}."
    if kind == "NOUN:NUM" and was.endswith("s") != now.endswith("s") and " " not in was + now:
        return f"Use the {'plural' if now.endswith('s') else 'singular'} {{new}} here, not {{old}}."
    name = "article" if now in _ARTICLES and kind != "SPELL" else _WORD_CLASSES.get(kind)
    if name and " " not in now:
        return f"Use the {name} {{new}} here, not {{old}}."
    return _REPLACEMENTS.get(kind, "Change {old} to {new}.")


def _quote(words: str) -> str:
    return f'"{words}"'


def _a(noun: str) -> str:
    return f"an {noun}" if noun[0] in "aeiou" else f"a {noun}"
