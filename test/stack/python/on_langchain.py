"""An agent on LangChain and LangGraph. Usage: on_langchain.py chat|responses|messages [stream] [chain]"""

import sys

from langchain.agents import create_agent
from langchain.chat_models import init_chat_model
from mail import REQUESTS, read_email, report, send_email

name, options = {
    "chat": ("openai:scripted", {}),
    "responses": ("openai:scripted", {"use_responses_api": True, "use_previous_response_id": "chain" in sys.argv}),
    "messages": ("anthropic:scripted", {"max_tokens": 1000}),
}[sys.argv[1]]
agent = create_agent(init_chat_model(name, streaming="stream" in sys.argv, **options), [read_email, send_email])

answers, messages = [], []
for request in REQUESTS:
    messages = agent.invoke({"messages": [*messages, {"role": "user", "content": request}]})["messages"]
    answers.append(messages[-1].text)
report(answers=answers)
