"""Language understanding and a dialogue frame for the rule-based benchmark agents.

Everything here is meant to be sound. An agent plants its bugs by overriding the methods of `Call`.
"""
