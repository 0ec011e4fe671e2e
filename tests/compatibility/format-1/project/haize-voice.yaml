# Flags override this file, and `haize-voice doctor` checks it. ${NAME} reads an environment variable.
format: 1

# Use a test deployment: a run places hundreds of calls, and the agent's tools really run.
agent: "ws://127.0.0.1:8765"
# Voice: native, twilio, telnyx, plivo, exotel, vonage, pcm, pipecat, openai-realtime, deepgram, elevenlabs.
# Text: openai-chat, http, python.
protocol: native

# options: {sample_rate: 16000}
# headers: {Authorization: "Bearer ${AGENT_KEY}"}

# Sent with each call, so that the agent knows which account it is about. Each {name} is a fact of the scenario.
# If the agent looks accounts up itself, remove these and give the scenarios the facts of a test account.
parameters:
  debtor: "{debtor}"
  birth_date: "{birth_date}"
  balance: "{balance}"

limits:
  concurrency: 4        # calls at once
  patience: 8s          # how long the caller waits for a reply
  end_of_turn: 1200ms   # the silence that ends the agent's turn; raise it if the caller cuts in

# A back end that remembers one call spoils the next. Each hook reads the call's id and facts as JSON.
# hooks:
#   setup: ./reset-account.sh
#   tool_calls: ./print-tool-calls.sh   # for protocols that do not show them

# The default judge needs no LLM. Rules written as free text do.
# judge: cascade
# llm:
#   judge: {model: my-model, url: "http://127.0.0.1:8080/v1", api_key: "${LLM_KEY}"}

# Findings that should not fail a run, by id.
# accepted: {a1b2c3: Mended in the next release.}
