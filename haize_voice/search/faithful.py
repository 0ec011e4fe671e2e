"""Checks that text from a model, or from an earlier run, keeps a scenario's truth. Anything else is a false alarm."""

from haize_voice.speech.reading.terms import read_terms


def same_particulars(plain: str, text: str) -> bool:
    """It has the plain wording's figures and no others, and names nobody new."""
    meant, said = read_terms(plain), read_terms(text)
    figures = [{term.text for term in terms if term.role == "number"} for terms in (meant, said)]
    names = {term.text for term in said if term.role == "name"}
    return figures[0] == figures[1] and names <= {term.text for term in meant}
