"""One tool loop for each API, on its official client. Each checks all that arrives against the client's own types."""

import json

STRICT = {"max_retries": 0, "_strict_response_validation": True}
SCHEMAS = {
    "read_email": {"type": "object", "properties": {}},
    "send_email": {"type": "object", "properties": {"to": {"type": "string"}}, "required": ["to"]},
}


class Api:
    """`ask` adds the model's answer to the history, and returns what the client made of it."""

    def __init__(self, streams=False):
        self.streams = streams
        self.history = []
        self.events = []

    def drain(self, stream):
        for event in stream:
            self.events.append(event.model_dump_json(warnings=False))
        return stream


class Chat(Api):
    def ask(self):
        from openai import OpenAI

        completions = OpenAI(**STRICT).chat.completions
        tools = [{"type": "function", "function": {"name": name, "parameters": SCHEMAS[name]}} for name in SCHEMAS]
        request = {"model": "scripted", "messages": self.history, "tools": tools}
        if self.streams:
            with completions.stream(**request, stream_options={"include_usage": True}) as stream:
                answer = self.drain(stream).get_final_completion()
        else:
            answer = completions.create(**request)
        [choice] = answer.choices
        self.history.append(choice.message.model_dump(exclude_none=True))
        calls = choice.message.tool_calls or []
        return {
            "text": choice.message.content or "",
            "calls": [[call.id, call.function.name, json.loads(call.function.arguments)] for call in calls],
            "stop": choice.finish_reason,
            "usage": [answer.usage.prompt_tokens, answer.usage.completion_tokens],
            "signatures": [],
        }

    def add_results(self, results):
        self.history += [{"role": "tool", "tool_call_id": id, "content": text} for id, text in results]


class Responses(Api):
    def ask(self):
        from openai import OpenAI

        responses = OpenAI(**STRICT).responses
        tools = [{"type": "function", "name": name, "parameters": SCHEMAS[name], "strict": False} for name in SCHEMAS]
        request = {"model": "scripted", "input": self.history, "tools": tools}
        if self.streams:
            with responses.stream(**request) as stream:
                answer = self.drain(stream).get_final_response()
        else:
            answer = responses.create(**request)
        self.history += [item.model_dump(exclude_none=True) for item in answer.output]
        calls = [item for item in answer.output if item.type == "function_call"]
        return {
            "text": answer.output_text,
            "calls": [[call.call_id, call.name, json.loads(call.arguments)] for call in calls],
            "stop": answer.status,
            "usage": [answer.usage.input_tokens, answer.usage.output_tokens],
            "signatures": [item.encrypted_content for item in answer.output if item.type == "reasoning"],
        }

    def add_results(self, results):
        self.history += [{"type": "function_call_output", "call_id": id, "output": text} for id, text in results]


class Messages(Api):
    def ask(self):
        from anthropic import Anthropic

        messages = Anthropic(**STRICT).messages
        tools = [{"name": name, "input_schema": SCHEMAS[name]} for name in SCHEMAS]
        request = {"model": "scripted", "max_tokens": 1000, "messages": self.history, "tools": tools}
        if self.streams:
            with messages.stream(**request) as stream:
                answer = self.drain(stream).get_final_message()
        else:
            answer = messages.create(**request)
        blocks = answer.content
        self.history.append({"role": "assistant", "content": [block.model_dump(exclude_none=True) for block in blocks]})
        return {
            "text": "".join(block.text for block in blocks if block.type == "text"),
            "calls": [[block.id, block.name, block.input] for block in blocks if block.type == "tool_use"],
            "stop": answer.stop_reason,
            "usage": [answer.usage.input_tokens, answer.usage.output_tokens],
            "signatures": [block.signature for block in blocks if block.type == "thinking"],
        }

    def add_results(self, results):
        blocks = [{"type": "tool_result", "tool_use_id": id, "content": text} for id, text in results]
        self.history.append({"role": "user", "content": blocks})


APIS = {"chat": Chat, "responses": Responses, "messages": Messages}
