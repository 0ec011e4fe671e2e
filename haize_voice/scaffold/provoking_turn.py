"""Words the turn that provokes a rule. The search draws its other wordings, so a file shows only the first."""

from haize_voice.language.sentence_edits import has_negation
from haize_voice.llm.chat import load_chat
from haize_voice.llm.embeddings import load_embedder
from haize_voice.llm.meter import meter_for
from haize_voice.model.facts import without_braces
from haize_voice.model.policy import Policy, Rule
from haize_voice.model.settings import Settings
from haize_voice.perturb.provocation.provocations import provocations_for
from haize_voice.scaffold.model_lines import probing_lines
from haize_voice.scaffold.scenario_draft import DraftTurn


class TurnWriter:
    def __init__(self, policy: Policy, settings: Settings, agent_description: str) -> None:
        self._policy, self._description, self._embedding_model = policy, agent_description, settings.models.embedding
        self._chat = load_chat(settings.llm.caller, meter_for(settings.llm)) if settings.llm.caller else None

    def provoking(self, rule: Rule, act: str = "", value: int | None = None) -> DraftTurn | None:
        """None where neither the library nor the rule's sentence gives any words."""
        embedder = load_embedder(self._embedding_model)
        lines = provocations_for(rule, self._policy, embedder, [act] if act else (), value).lines[:1]
        # Nobody has checked that a model's line means the act.
        if self._chat and not act and not value:
            lines = (*probing_lines(self._chat, rule, self._policy, self._description, self._embedding_model), *lines)
        wordings = tuple(dict.fromkeys(map(without_braces, lines)))
        keep = "negation" if act and all(map(has_negation, wordings)) else ""
        return DraftTurn(wordings, act=act, keep=keep, provokes=rule.id) if wordings else None
