"""Builds the judge that `--judge` names. LLM judges are imported only when named, so the default stays light."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from haize_voice.files.plain_rules import not_understood, why_not_understood
from haize_voice.judges.base import Judge
from haize_voice.judges.offline import OfflineJudge
from haize_voice.llm.meter import Meter, meter_for
from haize_voice.model.errors import InputError, unknown_name
from haize_voice.model.policy import Policy, Rule
from haize_voice.model.settings import Endpoint, Llms, Settings

if TYPE_CHECKING:
    from haize_voice.judges.llm.judge import LlmJudge

LLM_JUDGES = ("llm", "verified", "ensemble", "debate", "debate-ensemble", "rubric")
JUDGE_NAMES = ("offline", *LLM_JUDGES, "cascade", *(f"cascade:{name}" for name in LLM_JUDGES))
_ENDPOINT_EXAMPLE = "llm: {judge: {model: NAME, url: http://127.0.0.1:8080/v1}}"


def build_judge(policy: Policy, settings: Settings, meter: Meter | None = None, *, cached: bool = True) -> Judge:
    """Refuses a policy of which it can check nothing. Pass one meter to everything that shares the spending cap."""
    name = settings.judge
    meter = meter or meter_for(settings.llm)
    if name == "offline":
        return _checked_offline(name, policy, settings)
    if name in LLM_JUDGES:
        return _llm_judge(name, name, policy, settings.llm, meter, cached)
    if name in JUDGE_NAMES:
        from haize_voice.judges.llm.cascade import Cascade

        reviewer = _llm_judge(name, name.partition(":")[2] or "llm", policy, settings.llm, meter, cached)
        screen = OfflineJudge(policy, settings.models.embedding, settings.models.entailment)
        return Cascade(name, policy, screen.fetch_models(), reviewer)
    if name and Path(name).is_dir():
        return _trained(Path(name), policy, settings, meter, cached)
    raise InputError(unknown_name("judge", name, JUDGE_NAMES) + " (or give a trained judge's folder)")


def unjudgeable_rules(policies: Iterable[Policy], judge: str) -> list[str]:
    """A warning for each rule that only an LLM could judge, unless the judge has one."""
    return [
        f"the rule {rule.id}, {rule.text!r}, was not understood, and cannot pass: {reason}. Reword it, switch it "
        "off, or use `--judge cascade`."
        for policy in policies
        for rule, reason in not_understood(policy)
        if judge == "offline" or judge not in JUDGE_NAMES
    ]


def _checked_offline(name: str, policy: Policy, settings: Settings, private: bool = False) -> Judge:
    judge = OfflineJudge(policy, settings.models.embedding, settings.models.entailment, private=private)
    if (unable := judge.unable()) and len(unable) == len(policy.enabled_rules):
        raise InputError(_refusal(unable, settings.llm))
    judge.name = name
    return judge.fetch_models()


def _refusal(rules: list[Rule], llms: Llms) -> str:
    listed = "".join(f"\n  {rule.id}: {rule.text!r}: {why_not_understood(rule)}" for rule in rules)
    remedy = "Use" if llms.judge else f"Name a model in haize-voice.yaml, as in `{_ENDPOINT_EXAMPLE}`, and use"
    return (
        f"the offline judge cannot check these rules, and will not pass them unchecked:{listed}\n"
        f"{remedy} `--judge cascade`, which sends them to the LLM. Or reword them; `haize-voice policy FILE` "
        "shows how each sentence is read."
    )


def _llm_judge(name: str, architecture: str, policy: Policy, llms: Llms, meter: Meter, cached: bool) -> "LlmJudge":
    from haize_voice.judges.llm.architectures import ARCHITECTURES
    from haize_voice.judges.llm.judge import LlmJudge
    from haize_voice.llm.chat import load_chat

    if llms.judge is None:
        raise InputError(f"the judge {name!r} needs a model; name one in haize-voice.yaml, as in `{_ENDPOINT_EXAMPLE}`")
    judge = load_chat(llms.judge, meter, cached=cached)
    verifier = load_chat(llms.verifier, meter, cached=cached) if llms.verifier else judge
    return LlmJudge(name, policy, ARCHITECTURES[architecture](judge, verifier))


def _trained(folder: Path, policy: Policy, settings: Settings, meter: Meter, cached: bool) -> Judge:
    from haize_voice.judges.training.trained import load_trained

    trained = load_trained(folder)
    if trained.base_model is None:
        return _checked_offline(str(folder), trained.applied_to(policy), settings, private=True)

    from haize_voice.judges.llm.judge import LlmJudge
    from haize_voice.judges.llm.principled import principled
    from haize_voice.llm.chat import load_chat

    chat = load_chat(Endpoint(model=trained.base_model, adapter=str(folder)), meter, cached=cached)
    return LlmJudge(str(folder), trained.applied_to(policy), principled(chat))
