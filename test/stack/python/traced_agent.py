"""Runs another of these agents under stock instrumentation. Usage: traced_agent.py RECORDER AGENT ARGS...

RECORDER says what records the model's messages: none, gen-ai or openinference.
"""

import os
import runpy
import sys
import urllib.request

from opentelemetry import propagate, trace
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.instrumentation.httpx import HTTPX2ClientInstrumentor
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor

provider = TracerProvider()
provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
trace.set_tracer_provider(provider)
# This is what sends `traceparent` with each request to the model.
HTTPX2ClientInstrumentor().instrument()

_, recorder, *sys.argv = sys.argv
if recorder == "gen-ai":
    from opentelemetry.instrumentation.genai.openai import OpenAIInstrumentor

    os.environ["OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT"] = "span_only"
    OpenAIInstrumentor().instrument()
elif recorder == "openinference":
    from openinference.instrumentation.openai import OpenAIInstrumentor

    OpenAIInstrumentor().instrument()


class CheckHeaders(urllib.request.BaseHandler):
    """Adds the trace and the conversation's id to the requests of examples/check.py, which sends neither."""

    def http_request(self, request):
        propagate.inject(request.headers)
        request.add_header("X-Conversation-Id", "chat-1")
        return request


urllib.request.install_opener(urllib.request.build_opener(CheckHeaders))

with trace.get_tracer("app").start_as_current_span("handle_request"):
    runpy.run_path(os.path.join(os.path.dirname(__file__), sys.argv[0]), run_name="__main__")
provider.shutdown()
