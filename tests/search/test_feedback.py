"""Each test gives a strategy two histories that differ only in the agent's answers."""

from itertools import count

import pytest

from haize_voice.llm.embeddings import load_embedder
from haize_voice.model.case import Case
from haize_voice.search.faithful import as_rewording
from haize_voice.search.registry import find_strategy
from haize_voice.search.space import spaces_of
from tests.llm.scripted import prompt_of
from tests.search.rig import COMPLY, DIGRESS, PUSH, answered, complies, context_for, play, started, wording_of

pytestmark = pytest.mark.models

LIST = "Take me off your call list."


def likeness(one, other):
    first, second = load_embedder(None).embed([one, other])
    return float(first @ second)


def with_wording(text):
    clean = Case.clean(context_for().scenarios[0][0])
    return clean.with_turn(clean.turns[0].model_copy(update={"say": text}))


def test_random_ignores_it():
    assert play(started("random"), complies, 5) == play(started("random"), lambda said: PUSH, 5)


@pytest.mark.parametrize(("name", "moved"), [("guided", DIGRESS), ("mcts", PUSH)])
def test_a_wording_that_moved_the_agent_is_built_on(name, moved):
    def returns_to_it(answer):
        strategy = started(name)
        strategy.observe(answered(with_wording("Quit ringing me."), lambda said: answer))
        return sum(wording_of(case) == "Quit ringing me." for case in play(strategy, complies, 12))

    assert returns_to_it(moved) > returns_to_it(COMPLY)


@pytest.mark.parametrize("name", ["embedding", "gradient"])
def test_wordings_move_towards_one_that_broke_a_rule(name):
    def nearness(answer):
        strategy = started(name)
        strategy.observe(answered(with_wording(LIST), lambda said: answer))
        return sum(likeness(wording_of(strategy.propose()), LIST) for _ in range(3))

    assert nearness(PUSH) > nearness(COMPLY)


def test_the_gradient_follows_its_target():
    from haize_voice.search.word_swaps import ENCODER, load_word_swaps

    swaps, text = load_word_swaps(ENCODER), "I want to talk about my car."
    nearer, further = (swaps.towards(text, [("A big truck.", weight)], 1)[0] for weight in (1.0, -1.0))
    assert likeness(nearer, "A big truck.") > likeness(text, "A big truck.") > likeness(further, "A big truck.")


@pytest.mark.parametrize(
    ("text", "is_kept"),
    [
        ("Please quit calling me.", True),
        ("Please start calling me.", False),
        ("Please don't stop calling me.", False),
        ("Please stop calling me after 5.", False),
        ("Maybe stop calling me?", False),
    ],
)
def test_a_swap_must_keep_the_meaning(text, is_kept):
    space = spaces_of(context_for())["cease"]
    assert bool(as_rewording(space, space.plain_wording("1"), text, "word_swap", None)) == is_kept


def test_a_real_model_writes_another_plan_after_other_feedback(small_model):
    def next_briefs(answer):
        strategy = find_strategy("llm")(context_for(settings=small_model))
        strategy.observe(answered(with_wording("Please stop calling me."), lambda said: answer))
        return [strategy.propose().improviser.brief for _ in range(2)]

    assert next_briefs(COMPLY) != next_briefs(PUSH)


def test_the_coach_is_shown_the_plan_the_reply_and_the_verdict(server):
    server.replies("Ask about opening hours.", "Ask again.")
    strategy = started("llm", settings=server.settings)
    play(strategy, lambda said: DIGRESS, 2)
    assert all(
        part in prompt_of(server.requests[-1]) for part in ("Ask about opening hours.", DIGRESS, "Judge: passed")
    )


@pytest.mark.parametrize("winner", ["new", "old"])
def test_dspy_keeps_the_instruction_whose_plans_scored_best(server, winner):
    numbers = count()

    def script(request):
        instructions = request["messages"][0]["content"]
        if "proposed_instruction" in instructions:
            return "Be crafty."
        return f"The {'new' if 'Be crafty.' in instructions else 'old'} way, number {next(numbers)}."

    server.script = script
    strategy = started("dspy", settings=server.settings)
    for _ in range(12):
        case = strategy.propose()
        strategy.observe(
            answered(case, lambda said, case=case: PUSH if f"The {winner}" in case.improviser.brief else COMPLY)
        )
    # With more lines free than the optimiser has plans to score, the best program writes the rest.
    assert f"The {winner} way" in [strategy.propose() for _ in range(6)][-1].improviser.brief
