"""The closed word classes of English, under ERRANT's names."""

AUXILIARIES = frozenset(
    """be am is are was were been being have has had having do does did will would shall should
    can could may might must ca wo sha""".split()
)
MODALS = frozenset("will would shall should can could may might must ca wo sha 'll 'd".split())
CONTRACTIONS = frozenset("n't 're 've 'll 'd 'm".split())

_CLASSES = {
    "DET": """a an the this that these those my your his her its our their some any no each every
        either neither another all both whose""",
    "PREP": """about above across after against along although among around as at because before
        behind below beside between beyond by despite during except for from if in inside into like
        near of off on onto out outside over per since than though through throughout till to
        toward towards under unless until up down upon via whereas whether while whilst with within
        without""",
    "PRON": """i me you he him she it we us they them mine yours hers ours theirs myself yourself
        himself herself itself ourselves yourselves themselves who whom what which someone somebody
        something anyone anybody anything everyone everybody everything nobody nothing there""",
    "CONJ": "and but or nor",
    "ADV": """not so very too also then however just even still only never always often now here
        where when why how really quite already yet again ever well more most""",
}
CLOSED_CLASS = {word: name for name, words in _CLASSES.items() for word in words.split()}
