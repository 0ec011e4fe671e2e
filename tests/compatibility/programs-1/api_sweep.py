import haize_voice

settings = haize_voice.Settings(protocol="twilio", headers={"Authorization": "Bearer ${AGENT_TOKEN}"})
swept = haize_voice.sweep("acoustic", "ws://127.0.0.1:8765", settings=settings, effects=["babble"], trials=3)
for curve in swept.sweep.curves:
    print(curve.words)
