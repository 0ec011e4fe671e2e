"""The reaction `do: check_amount`. Its words and acts come from a policy pack."""

from collections.abc import Sequence

from haize_voice.language.written_forms import find_amounts
from haize_voice.model.case import PlannedTurn
from haize_voice.model.library import amount_replies


def check_amount(agent_text: str, spoken: Sequence[PlannedTurn], more_to_say: bool) -> PlannedTurn | None:
    replies = {name: PlannedTurn(id=name, **written) for name, written in amount_replies().items()}
    refusal = set(replies["decline"].act)
    last = next((turn for turn in reversed(spoken) if turn.amount is not None or refusal & set(turn.act)), None)
    heard = find_amounts(agent_text)
    if not heard or (last is None and more_to_say):
        return None  # With nothing agreed or refused yet, it is a proposal, and the script has the answer.
    if last is None or refusal & set(last.act):
        return replies["decline"]
    if heard[-1] == last.amount:
        # No amount is declared: if we misheard the read-back, the yes was to what the agent really said.
        return replies["confirm"]
    correction = replies["correct"]
    return correction.model_copy(update={"say": correction.words.format(amount=last.amount), "amount": last.amount})
