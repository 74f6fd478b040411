/** One way to send traces, as steps that work when pasted in order. */
export interface Setup {
  value: string;
  label: string;
  lead: string;
  steps: { title: string; text: string }[];
}

const QUESTION = 'How do I get a refund?';

const sdkProgram = `import { Goldtrace } from '@goldtrace/sdk';
import OpenAI from 'openai';

const goldtrace = new Goldtrace();
const openai = goldtrace.wrapOpenAI(new OpenAI(), { feature: 'support', promptVersion: 'v1' });

const messages = [{ role: 'user', content: '${QUESTION}' }];
const completion = await openai.chat.completions.create({ model: 'gpt-4o-mini', messages });

// When your user gives a thumbs-down:
goldtrace.feedbackOn(goldtrace.traceIdOf(completion)).thumb('down');
await goldtrace.flush();`;

const pythonProgram = `from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor
import json

provider = TracerProvider()
provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))

with provider.get_tracer("app").start_as_current_span("chat") as span:
    question = "${QUESTION}"
    answer = "Please read our website."  # your model call goes here
    span.set_attributes({
        "goldtrace.feature": "support",
        "goldtrace.prompt_version": "v1",
        "goldtrace.input": json.dumps(question),
        "goldtrace.output": json.dumps(answer),
        "gen_ai.operation.name": "chat",
        "gen_ai.request.model": "gpt-4o-mini",
        "gen_ai.usage.input_tokens": 14,
        "gen_ai.usage.output_tokens": 5,
    })`;

/** A sub-path may hold characters that mean something to a shell. */
const shellWord = (word: string): string => (/^[\w:/.%-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`);

/** Without a key, the commands read one from `GOLDTRACE_API_KEY`. */
export function setupsFor(url: string, key: string | undefined): [Setup, ...Setup[]] {
  const secret = key ?? '$GOLDTRACE_API_KEY';
  const otlpVariables = {
    title: 'Set the address and the key',
    text: [
      `export OTEL_EXPORTER_OTLP_ENDPOINT=${shellWord(url)}`,
      // The list is URL-encoded, and some exporters refuse a bare space.
      `export OTEL_EXPORTER_OTLP_HEADERS="Authorization=Bearer%20${secret}"`,
      'export OTEL_EXPORTER_OTLP_PROTOCOL=http/protobuf',
      'export OTEL_METRICS_EXPORTER=none',
    ].join('\n'),
  };
  const curl = (route: string, body: string): string =>
    [
      `curl ${shellWord(`${url}/api/${route}`)}`,
      `-H "Authorization: Bearer ${secret}"`,
      `-H 'Content-Type: application/json'`,
      `-d '${body}'`,
    ].join(' \\\n  ');

  return [
    {
      value: '',
      label: 'Node SDK',
      lead: 'Wrap your OpenAI client. Traces leave in the background, and a failure never reaches your app.',
      steps: [
        {
          title: 'Install the SDK',
          text: [
            'npm pack -w sdk   # in a clone of Goldtrace',
            'npm install openai /path/to/goldtrace-sdk-*.tgz   # in your app',
          ].join('\n'),
        },
        {
          title: 'Set the address and the key',
          text: `export GOLDTRACE_URL=${shellWord(url)}${key ? `\nexport GOLDTRACE_API_KEY=${key}` : ''}`,
        },
        { title: 'Make a model call', text: sdkProgram },
      ],
    },
    {
      value: 'python',
      label: 'Python',
      lead: 'Python apps send OpenTelemetry, by hand as here or through an instrumentation library.',
      steps: [
        {
          title: 'Install the libraries',
          text: 'pip install opentelemetry-sdk opentelemetry-exporter-otlp-proto-http',
        },
        otlpVariables,
        { title: 'Trace a model call', text: pythonProgram },
      ],
    },
    {
      value: 'otlp',
      label: 'OTLP',
      lead: 'An app that has OpenTelemetry needs no new code, in any language. Set these, and start it again.',
      steps: [otlpVariables],
    },
    {
      value: 'curl',
      label: 'curl',
      lead: 'Needs no app and no model. It records one answer, and a thumbs-down for you to review.',
      steps: [
        {
          title: 'Paste into a terminal',
          text: [
            curl(
              'traces',
              `{"traceId": "first-trace", "feature": "support", "promptVersion": "v1",
       "model": "gpt-4o-mini", "latencyMs": 640,
       "input": "${QUESTION}", "output": "Please read our website."}`,
            ),
            curl('feedback', '{"traceId": "first-trace", "kind": "thumb", "value": "down", "comment": "No help."}'),
          ].join('\n\n'),
        },
      ],
    },
  ];
}
