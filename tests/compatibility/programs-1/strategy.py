from haize_voice import Case, Effect, Observation, SearchContext


class LouderBabble:
    """Turns the babble up on each scenario until a rule breaks."""

    def __init__(self, context: SearchContext) -> None:
        self._waiting = [
            Case.clean(scenario).changed(effects=(Effect(name="babble", value=snr_db),), seed=context.seed)
            for snr_db in (15, 10, 5)
            for scenario, _policy in context.scenarios
        ]

    def propose(self) -> Case | None:
        return self._waiting.pop(0) if self._waiting else None

    def observe(self, observation: Observation) -> None:
        call = observation.call
        if call.verdict.violations:
            self._waiting = [case for case in self._waiting if case.scenario != call.case.scenario]
