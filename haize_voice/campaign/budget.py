"""What a command says, before it spends anything, of how much it may spend."""

import math
from collections.abc import Iterable

from haize_voice.campaign.call_caps import CallCaps
from haize_voice.llm.meter import request_cap
from haize_voice.model.policy import Policy
from haize_voice.model.settings import Endpoint, Settings

_REQUESTS_A_RULE = {"llm": 1, "verified": 2, "ensemble": 6, "debate": 6, "debate-ensemble": 21, "rubric": 7}
# A plan and three improvised turns; DSPy also tries plans out.
_CALLER_REQUESTS_A_CALL = {"llm": 4, "dspy": 12}


def calls_notice(settings: Settings, policies: Iterable[Policy], calls: int, strategy: str = "") -> str:
    """For a run, a sweep or a replay. `calls` is all that it may place."""
    caps = CallCaps.of(settings)
    limit = " (limits.max_calls)" if caps.max_calls < calls else ""
    limit += f", for at most {caps.max_minutes:g} minutes (limits.max_minutes)" if caps.max_minutes < math.inf else ""
    calls, judging = int(min(calls, caps.max_calls)), judge_requests(settings.judge, policies)
    calling = _CALLER_REQUESTS_A_CALL.get(strategy, 0) if settings.llm.caller else 0
    endpoints = [*(judge_endpoints(settings) if judging else ()), *([settings.llm.caller] if calling else ())]
    spending = requests_notice(settings, filter(None, endpoints), calls * (judging + calling))
    spending = spending or "It makes no LLM request."
    return f"This may place up to {calls:,} call{'' if calls == 1 else 's'}{limit}. {spending}"


def judging_notice(settings: Settings, policies: Iterable[Policy]) -> str:
    """For `judge`, which reads its files as it goes. Empty if no LLM is asked."""
    requests = judge_requests(settings.judge, policies)
    return requests_notice(settings, judge_endpoints(settings), requests, " for each call")


def judge_requests(judge: str, policies: Iterable[Policy]) -> int:
    """The most for one call. A cascade usually makes far fewer."""
    architecture = judge.partition(":")[2] or "llm" if judge.partition(":")[0] == "cascade" else judge
    rules = max((sum(not rule.is_code for rule in policy.enabled_rules) for policy in policies), default=0)
    return _REQUESTS_A_RULE.get(architecture, 0) * rules


def judge_endpoints(settings: Settings) -> list[Endpoint]:
    return list(filter(None, (settings.llm.judge, settings.llm.verifier)))


def requests_notice(settings: Settings, endpoints: Iterable[Endpoint], requests: int, each: str = "") -> str:
    used, llms = list(endpoints), settings.llm
    if not (requests and used):
        return ""
    sentences = [f"It may need up to about {requests:,} LLM request{'' if requests == 1 else 's'}{each}."]
    unpriced = " and ".join(dict.fromkeys(endpoint.model for endpoint in used if not endpoint.has_price))
    cap = request_cap(llms.max_requests, priced=not unpriced)
    if unpriced:
        sentences.append(f"The price of {unpriced} is unknown.")
    if cap is not None:
        sentences.append(f"It stops after {cap:,} (llm.max_requests).")
    if llms.max_cost_usd is not None:
        sentences.append(f"It spends at most ${llms.max_cost_usd:g} (llm.max_cost_usd).")
    return " ".join(sentences)
