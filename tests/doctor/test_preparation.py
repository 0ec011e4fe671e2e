from haize_voice.doctor.preparation import check_llms
from haize_voice.model.settings import Llms, Settings
from haize_voice.session.shared_models import SharedModels
from tests.llm.scripted import Raw, scripted_server


def test_a_judge_is_asked_for_a_real_verdict():
    with scripted_server() as server:
        server.script = lambda request: Raw(403, "not on your plan") if "response_format" in request else "OK."
        llms = Llms(judge=server.endpoint(), caller=server.endpoint())
        checks = check_llms(SharedModels(Settings(llm=llms)))
    assert [check.status for check in checks] == ["problem", "ok"]
