# Does a model route support tickets better than the keyword rules that it would replace?

models:
  - id: keywords
    provider: command
    command: node keywords.mjs
    depends_on: [] # it reads no data, so its cached answers hold until it is edited
  - id: gpt-6-luna
    provider: openai

variants:
  - name: router
    prompt: prompts/router.yaml

cases:
  file: cases.csv

scorecard:
  - criterion: well-formed
    scorer:
      type: json-schema
      schema:
        type: object
        required: [team]
        properties:
          team: { enum: [billing, delivery, repairs] }
  - criterion: right-team
    weight: 3
    scorer: { type: agreement, field: team }

thresholds:
  min_pass_rate: 0.7
