"""The English words that merging knows, folded."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


PRONOUNS = _words(
    """i me my mine myself you your yours yourself yourselves he him his himself she her hers
    herself it its itself we us our ours ourselves they them their theirs themselves who whom whose
    which that this these those one someone somebody anyone anybody everyone everybody nobody
    something anything everything others here there"""
)
ARTICLES = _words("the a an")
POSSESSIVES = _words("my your his her its our their")
QUANTITIES = _words(
    """this that these those some any all both each every several many few one two three four five
    six seven eight nine ten eleven twelve fifteen twenty thirty forty fifty sixty seventy eighty
    ninety dozen hundred thousand million billion"""
)
TITLES = _words(
    """mr mrs ms miss mx dr doctor prof professor sir dame president premier minister chancellor
    secretary senator sen representative rep congressman congresswoman governor gov mayor ambassador
    councillor commissioner chairman chairwoman director ceo spokesman spokeswoman spokesperson
    leader speaker gen admiral adm colonel col lieutenant lt captain capt sergeant sgt commander
    inspector detective officer rev reverend archbishop ayatollah rabbi"""
)
NAMELIKE_TITLES = _words(
    """king queen prince princess emperor empress lord lady pope bishop cardinal father sheikh imam
    judge justice chief general major coach"""
)
GENERATIONS = _words("jr sr junior senior ii iii iv")
LEGAL_FORMS = _words("ltd limited inc incorporated corp plc llc gmbh fc")
MINOR_WORDS = _words("of the and for on in to at de la du des del der fur")
PARTICLES = _words("van von der den de del di da du la le bin al el")
NOT_PLURALS = _words("arms news goods means customs forces talks works papers glasses")
IRREGULAR_PLURALS = {"people": "person", "children": "child", "crises": "crisis"}

ROLES = {
    label: role
    for role, labels in {
        "agent": "agent per person people peop per_desc",
        "organization": "organization organisation org org_desc",
        "location": "location loc gpe place fac gpe_desc fac_desc",
        "resource": "resource object substance",
        "event": "event",
        "time": "time date",
    }.items()
    for label in labels.split()
}
