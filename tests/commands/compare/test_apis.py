"""`compare --chat` on requests as the providers' SDKs write them."""

import json

import pytest

from tests.chat.sdk_requests import PROMPT, REQUESTS, templated
from tests.commands.compare.test_chat import GPT2, length, run
from tests.commands.compare.test_chat_rows import compared

__all__ = ["run"]


@pytest.mark.parametrize("name", REQUESTS)
def test_every_provider_s_request_gives_one_prompt(run, name):
    stdin = json.dumps(templated(REQUESTS[name]))
    prompt, figures = compared(run, "--chat - --format json", stdin=stdin)
    assert (prompt, figures["tokens"]) == (PROMPT, length(PROMPT))


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ({"input": "Hi", "previous_response_id": "r"}, '"previous_response_id" stands for text'),
        ({"contents": "Hi", "config": {"cached_content": "c"}}, '"cached_content" stands for text'),
        ({"input": "Hi", "prompt": {"id": "p"}}, "names a stored prompt"),
        ({"input": [{"type": "web_search_call"}]}, "'web_search_call', which can't be counted"),
        ({"contents": [{"parts": [{"executableCode": {"code": "1"}}]}]}, "'executableCode'"),
        ({"contents": [{"parts": [{"fileData": {"mimeType": "application/pdf"}}]}]}, "'file'"),
        ({"input": "Hi", "response": "Hello"}, 'no "messages"'),
        ({"messages": [{"role": "user", "content": "Hi"}], "tools": "[\n{x}]"}, "line 2, column 2"),
    ],
)
def test_what_would_count_too_low_is_refused_by_name(run, body, message):
    assert message in run("compare --chat - -t", GPT2, stdin=json.dumps(body), status=2).err
