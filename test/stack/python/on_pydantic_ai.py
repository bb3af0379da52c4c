"""An agent on Pydantic AI. Usage: on_pydantic_ai.py chat|responses|messages [stream] [chain]"""

import sys

from mail import REQUESTS, read_email, report, send_email
from pydantic_ai import Agent

provider = {"chat": "openai-chat", "responses": "openai-responses", "messages": "anthropic"}[sys.argv[1]]
settings = {"openai_previous_response_id": "auto"} if "chain" in sys.argv else {"max_tokens": 1000}
agent = Agent(f"{provider}:scripted", tools=[read_email, send_email], model_settings=settings)


async def drain(_, events):
    async for _ in events:
        pass


# With a handler for its events, the agent streams each answer.
handler = drain if "stream" in sys.argv else None
answers, messages = [], []
for request in REQUESTS:
    result = agent.run_sync(request, message_history=messages, event_stream_handler=handler)
    messages = result.all_messages()
    answers.append(result.output)
report(answers=answers)
