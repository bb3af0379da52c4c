"""An agent on the OpenAI Agents SDK. Usage: on_openai_agents.py chat|responses [stream] [chain]"""

import asyncio
import sys

from agents import Agent, Runner, function_tool, set_default_openai_api
from mail import REQUESTS, read_email, report, send_email

if sys.argv[1] == "chat":
    set_default_openai_api("chat_completions")
agent = Agent(name="mail", model="scripted", tools=[function_tool(read_email), function_tool(send_email)])


async def run(items, **options):
    if "stream" not in sys.argv:
        return await Runner.run(agent, items, **options)
    result = Runner.run_streamed(agent, items, **options)
    async for _ in result.stream_events():
        pass
    return result


async def main():
    answers, result = [], None
    for request in REQUESTS:
        message = {"role": "user", "content": request}
        if "chain" in sys.argv:
            previous = result and result.last_response_id
            result = await run([message], previous_response_id=previous, auto_previous_response_id=True)
        else:
            result = await run([*(result.to_input_list() if result else []), message])
        answers.append(result.final_output)
    report(answers=answers)


asyncio.run(main())
