export const STARTER_PROVIDERS = ['mock', 'anthropic', 'openai', 'openai-compatible'] as const;
export type StarterProvider = (typeof STARTER_PROVIDERS)[number];

export const IGNORED = ['.evaling/', '.evaling.secrets.yaml'];

const MODELS: Record<StarterProvider, string> = {
  mock: `  # The mock repeats the user's message. It runs offline and measures nothing.
  # For a real model: goldtrace init --force --provider openai
  - id: mock
    provider: mock`,
  anthropic: `  - id: claude-sonnet-5
    provider: anthropic # reads ANTHROPIC_API_KEY
    params: { max_tokens: 300 }`,
  openai: `  - id: gpt-6-luna
    provider: openai # reads OPENAI_API_KEY`,
  'openai-compatible': `  - id: llama3.2 # the name that your server knows the model by
    provider: openai-compatible
    base_url: http://localhost:11434/v1
    # api_key_env: MY_API_KEY`,
};

const CASES = [
  { id: 'late-parcel', ticket: 'Order A-1042 was due on Monday and has not come. Where is it?', expected: 'A-1042' },
  { id: 'charged-twice', ticket: 'You charged my card twice for order B-7730. Please fix that.', expected: 'B-7730' },
  { id: 'wrong-size', ticket: 'The boots of order C-0518 are too small. Can I swap them?', expected: 'C-0518' },
];

const configOf = (provider: StarterProvider): string => `# Every variant is run with every model on every case.
#   goldtrace validate   renders it all and estimates the cost, without a call
#   goldtrace run

models:
${MODELS[provider]}

variants:
  - name: concise
    prompt: prompts/concise.yaml
  - name: detailed
    prompt: prompts/detailed.yaml

# A case's fields fill the prompt's {{ variables }}. Its \`expected\` is for the scorers.
cases:
  file: cases.jsonl

scorecard:
  - criterion: names-the-order
    scorer: { type: contains } # looks for the case's \`expected\`

thresholds:
  min_pass_rate: 0.8 # below this, the run exits with 1
`;

const promptOf = (instruction: string): string => `- role: system
  content: ${instruction}
- role: user
  content: '{{ ticket }}'
`;

/** A small project that summarises support tickets, by path. */
export const starterFiles = (provider: StarterProvider): Record<string, string> => ({
  'eval.yaml': configOf(provider),
  'cases.jsonl': CASES.map((item) => `${JSON.stringify(item)}\n`).join(''),
  'prompts/concise.yaml': promptOf('Summarise this support ticket in one sentence.'),
  'prompts/detailed.yaml': promptOf(
    'Summarise this support ticket for a colleague. Give the order number, what went wrong and what the customer wants.',
  ),
  '.evaling.secrets.yaml.example': `# Copy this to .evaling.secrets.yaml, which git ignores, and run chmod 600 on the copy.
# A variable in the environment comes before one that is set here.
# OPENAI_API_KEY: ...
# ANTHROPIC_API_KEY: ...
`,
});
