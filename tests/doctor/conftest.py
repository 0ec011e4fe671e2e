from tests.campaign.faulty_agents.conftest import command, suite  # noqa: F401 - fixtures
