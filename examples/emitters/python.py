import json

from openai import OpenAI
from opentelemetry import trace
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor

provider = TracerProvider()
provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
trace.set_tracer_provider(provider)

messages = [
    {"role": "system", "content": "Answer in one sentence."},
    {"role": "user", "content": "Where is order 1042?"},
]
attributes = {
    "goldtrace.feature": "support",
    "goldtrace.prompt_version": "v7",
    "session.id": "chat-12",
    "user.id": "customer-3",
    "gen_ai.operation.name": "chat",
    "gen_ai.request.model": "gpt-4o-mini",
    "gen_ai.input.messages": json.dumps(messages),
}
with trace.get_tracer("shop").start_as_current_span("answer", attributes=attributes) as span:
    completion = OpenAI().chat.completions.create(model="gpt-4o-mini", messages=messages)
    answer, usage = completion.choices[0].message, completion.usage
    span.set_attribute("gen_ai.output.messages", json.dumps([answer.to_dict()]))
    span.set_attribute("gen_ai.usage.input_tokens", usage.prompt_tokens)
    span.set_attribute("gen_ai.usage.output_tokens", usage.completion_tokens)
    span.set_attribute("gen_ai.usage.cache_read.input_tokens", usage.prompt_tokens_details.cached_tokens)
    print(answer.content)
