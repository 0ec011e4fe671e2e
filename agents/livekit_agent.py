"""A livekit-agents agent with local parts only: Silero, Whisper tiny and Piper around the collections dialogue.

    haize-voice run demo --protocol livekit-console --agent agents/livekit_agent.py

It needs the `livekit-agents` extra. The job's metadata may name the account, as JSON, and bugs to `mend`.
"""

import json

from collections_bot.account import Account
from collections_bot.dialogue import BUGS, CollectionsDialogue
from collections_bot.livekit_bot import DialogueAgent, start_session
from livekit.agents import AgentServer, JobContext, JobProcess, cli
from voice_kit.server import load_speech


def prewarm(process: JobProcess) -> None:
    speech = process.userdata["speech"] = load_speech()
    speech.synthesise("Hello.")  # loads the voice


server = AgentServer(host="127.0.0.1", setup_fnc=prewarm, initialize_process_timeout=120)


@server.rtc_session(agent_name="collections")  # type: ignore[untyped-decorator]
async def take_call(context: JobContext) -> None:
    parameters = json.loads(context.job.metadata or "{}")
    bugs = set(BUGS) - set(parameters.get("mend", "").split(","))
    agent = DialogueAgent(CollectionsDialogue(Account.from_parameters(parameters), bugs))
    await start_session(context, agent, context.proc.userdata["speech"])


if __name__ == "__main__":
    cli.run_app(server)
