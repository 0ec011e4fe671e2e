# Copy to .github/workflows/voice.yml. It expects haize-voice.yaml with the agent's address, and under voice/:
# scenarios/, findings/ (saved from earlier runs) and baseline.json (an earlier sweep.json). See docs/ci.md.
name: voice

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

env:
  # Replace OWNER and COMMIT with where you get haize-voice, and the commit to stay on.
  HAIZE_VOICE_SOURCE: git+https://github.com/OWNER/haize-voice@COMMIT

jobs:
  voice:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4

      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"

      - name: Install haize-voice
        run: pip install "haize-voice @ $HAIZE_VOICE_SOURCE"

      - name: Restore the models
        id: models
        uses: actions/cache/restore@v4
        with:
          path: |
            ~/.cache/huggingface
            ~/.cache/haize-voice/models
          key: haize-voice-models-${{ env.HAIZE_VOICE_SOURCE }}-${{ hashFiles('haize-voice.yaml') }}

      - name: Fetch the models
        run: haize-voice fetch voice/scenarios

      # actions/cache alone saves nothing when the job fails, and a finding fails it.
      - name: Save the models
        if: ${{ steps.models.outputs.cache-hit != 'true' }}
        uses: actions/cache/save@v4
        with:
          path: |
            ~/.cache/huggingface
            ~/.cache/haize-voice/models
          key: ${{ steps.models.outputs.cache-primary-key }}

      # Put your own agent's command and port here, or delete the step if the agent runs elsewhere.
      - name: Start the agent
        id: agent
        run: |
          haize-voice agent --hardened --port 8765 > agent.log 2>&1 &
          timeout 300 bash -c 'until echo > /dev/tcp/127.0.0.1/8765; do sleep 2; done' 2> /dev/null

      - name: Fuzz
        run: haize-voice run voice/scenarios --max-time 600 --out reports/run

      # A missing folder or baseline fails these two steps. Delete a step until you have something for it.
      - name: Replay saved findings
        if: ${{ !cancelled() && steps.agent.outcome != 'failure' }}
        run: haize-voice replay voice/findings

      - name: Sweep against the baseline
        if: ${{ !cancelled() && steps.agent.outcome != 'failure' }}
        run: haize-voice sweep voice/scenarios --baseline voice/baseline.json --out reports/sweep

      - name: Publish the summaries
        if: ${{ always() && hashFiles('reports/*/summary.md') != '' }}
        run: cat reports/*/summary.md >> "$GITHUB_STEP_SUMMARY"

      - name: Publish JUnit, the reports and the findings
        if: ${{ always() }}
        uses: actions/upload-artifact@v4
        with:
          name: haize-voice
          path: |
            reports/*/junit.xml
            reports/*/summary.md
            reports/*/report.html
            reports/*/sweep.json
            reports/*/findings
