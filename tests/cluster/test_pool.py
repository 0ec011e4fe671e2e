import asyncio

import pytest

from haize_voice.campaign.executors import open_executor
from haize_voice.model.errors import InputError
from haize_voice.model.events import ignore
from haize_voice.model.settings import Settings
from haize_voice.session.shared_models import SharedModels


@pytest.mark.parametrize(("cpus_by_node", "plan"), [([8, 8], (2, 8)), ([0, 5], (2, 2)), ([1, 4], (1, 5)), ([], (2, 1))])
def test_workers_fill_the_nodes(cpus_by_node, plan):
    pytest.importorskip("ray")
    from haize_voice.cluster.pool import plan_workers

    assert plan_workers(cpus_by_node) == plan


def test_a_workers_error_comes_without_a_traceback_or_its_own_paths(on_cluster, tmp_path):
    (tmp_path / "bot.py").write_text("def answer(messages): ...")
    settings = Settings(agent=f"{tmp_path}/bot.py:reply", protocol="python", limits={"concurrency": 1})

    async def start():
        async with open_executor("ray", SharedModels(settings), ignore):
            pass

    with pytest.raises(InputError) as caught:
        asyncio.run(start())
    assert str(caught.value) == f"on a Ray worker: {tmp_path}/bot.py: unknown function 'reply'; choose from: answer"
