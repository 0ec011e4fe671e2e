from haize_voice.doctor.preparation import check_llms, choose_suite
from haize_voice.model.settings import Llms, Settings
from haize_voice.session.shared_models import SharedModels
from tests.llm.scripted import Raw, scripted_server


def test_a_judge_is_asked_for_a_real_verdict():
    with scripted_server() as server:
        server.script = lambda request: Raw(403, "not on your plan") if "response_format" in request else "OK."
        llms = Llms(judge=server.endpoint(), caller=server.endpoint())
        checks = check_llms(SharedModels(Settings(llm=llms)))
    assert [check.status for check in checks] == ["problem", "ok"]


def test_the_doctor_speaks_first_on_a_call_that_the_agent_places(tmp_path):
    settings = Settings(agent="sip:agent@127.0.0.1", protocol="sip", hooks={"trigger": "true"})
    assert [choose_suite(None, tmp_path, one).scenarios[0].opens for one in (settings, Settings())] == [
        "caller",
        "agent",
    ]
