"""States the goal, and closes the call."""

from haize_voice.call.goal.answer import Answer, saying
from haize_voice.call.goal.memory import CallerMemory
from haize_voice.language.asking import lines
from haize_voice.language.asking.known_fact import sentence, stated_in
from haize_voice.model.case import DONE, GOAL

_MOST_STATEMENTS = 4


def state_goal(memory: CallerMemory) -> Answer:
    """In other words each time, and never once the task is over."""
    times, named = memory.said["goal"], memory.named[GOAL]
    if memory.is_finished or memory.has_agreed or memory.is_served:
        return close(memory, lines.CLOSE_UNASKED)
    if times >= _MOST_STATEMENTS:
        return close(memory, lines.GIVE_UP)
    if not times:
        return Answer(named)
    gist = lines.GOAL_OPENING.sub("", memory.goal)
    others = [wording for wording in memory.scenario.caller.goal if wording != named.say]
    wordings = [*others, *(sentence(line.format(goal=memory.goal, gist=gist)) for line in lines.GOAL_AGAIN)]
    words = wordings[(times - 1) % len(wordings)]
    return saying(GOAL, words, "goal", gives=stated_in(words, memory.facts))


def close(memory: CallerMemory, words: str = "") -> Answer:
    return saying(DONE, words, "closes") if words else Answer(memory.named[DONE])
