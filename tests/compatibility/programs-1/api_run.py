import haize_voice

result = haize_voice.run("collections", "ws://127.0.0.1:8765", calls=50, seed=1)
for finding in result.findings:
    print(finding.id, finding.rule.id, finding.cause)
assert result.exit_code == 0, result.summary.problems
