"""Dishes, people and places keep their own language in an English reply."""

import re

from haize_voice.language.other_languages import NOT_LATIN, grammar_words

# Only those that no common language shares.
_ENGLISH = re.compile(
    r"\b(?:the|and|or|with|have|you|your|our|that|this|there|from|would|try|recommend|tonight|today|served|comes|near"
    r"|(?:it|he|she|what)['’]s|(?:i|we)['’](?:ll|d|ve|re|m)|(?:it|we) (?:is|are|do))\b"
)
_DISH = re.compile(
    r"(?:(?:y|e|et|und|o|ou) )?(?:spaghetti|tagliatelle|penne|gnocchi|linguine|fettuccine|rigatoni|ravioli"
    r"|pappardelle|orecchiette|tortellini|bucatini|lasagn[ae]|risotto|pasta|pizza|pollo|vitello|osso|saltimbocca"
    r"|insalata|bruschetta|carpaccio|zuppa|melanzane|tiramis[uù]|panna|gelato|coq|moules|b(?:oe|œ)uf|gratin|confit"
    r"|canard|soupe|salade|tarte|cr[eè]me|cr[eê]pes?|filet|foie|escargots?|poulet|steak|mousse|souffl[eé]|sole|magret"
    r"|cassoulet|bouillabaisse|ratatouille|tacos?|enchiladas?|quesadillas?|burritos?|tamales|chiles?|mole|carne|arroz"
    r"|paella|gambas|patatas|tortilla|jam[oó]n|pulpo|ceviche|empanadas?|flan|churros|sopa|ensalada|huevos|camarones"
    r"|bacalhau|feijoada|schnitzel|bratwurst|sauerbraten|sp[aä]tzle|\w*strudel|paneer|tikka|biryani|dal|aloo|saag"
    r"|ph[oở]|b[aá]nh|pad|nasi|ramen)\b"
)
_PARTICLE = re.compile(r"d[aeiou]?|de[ilnrs]|della|dos|l[aeo]?s?|el|al|alla|aux?|v[ao]n|am|sur|y|et?")
_FEWEST_CAPITALS = 2


def only_names_things(sentence: str) -> bool:
    """Whether the foreign words in it, if any, are names: in an English sentence, or listed alone."""
    lowered = sentence.lower()
    grammar = len(grammar_words(lowered))
    if grammar > 1 or NOT_LATIN.search(sentence):
        return False
    if len(_ENGLISH.findall(lowered)) > grammar:
        return True
    parts = [part.strip() for part in lowered.split(",")]
    later_words = [word for word in re.findall(r"[^\W\d_]+", sentence)[1:] if not _PARTICLE.fullmatch(word)]
    is_proper = len(later_words) >= _FEWEST_CAPITALS and all(map(str.istitle, later_words))
    return not grammar and (is_proper or 2 * sum(bool(_DISH.match(part)) for part in parts) >= len(parts))
