from tests.campaign.faulty_agents.conftest import command  # noqa: F401 - a fixture
from tests.search.conftest import project, server  # noqa: F401 - fixtures
