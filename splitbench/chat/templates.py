"""A model's chat format, and the prompt that it makes of a chat."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from splitbench.chat.messages import (
    Chat,
    ChatError,
    Message,
    Rendering,
    checked_messages,
    checked_tools,
    plain,
)
from splitbench.errors import Remedy

BATCH_SETTINGS = ("model_max_length", "padding_side", "truncation_side", "model_input_names")


@dataclass(frozen=True)
class ChatFormat:
    """`templates` by name, where a lone one is "default", and the `special_tokens` that they use,
    such as `bos_token`. A `hosted` model's prompt is not public, only a rule for its length."""

    templates: Mapping[str, str] = field(default_factory=dict)
    special_tokens: Mapping[str, Any] = field(default_factory=dict)
    hosted: bool = False
    unfetched: bool = False
    """Whether a template may lie on the Hub, which could not be asked."""
    passed_on: Mapping[str, Any] = field(default_factory=dict)
    """Settings of `transformers` that change no id here, for a tokenizer that extends this one."""
    hosted_model: str = ""
    """A hosted model's name in lower case, which says whether OpenAI's rule is stated for it."""
    estimate: str = ""
    """Why the count of any chat with tools is an estimate, where the model's code rewrites them."""

    def template_for(self, chat: Chat) -> str:
        if chat.template is not None:
            if chat.template.isidentifier() and chat.template not in self.templates:
                names = ", ".join(self.templates) or "none"
                raise ChatError(f"it has no chat template {chat.template!r}. It has: {names}.")
            return self.templates.get(chat.template, chat.template)
        if chat.tools is not None and "tool_use" in self.templates:
            return self.templates["tool_use"]
        if "default" in self.templates:
            return self.templates["default"]
        if self.templates:
            names = ", ".join(self.templates)
            raise ChatError(f"none of its chat templates is the default. Choose from {names}.")
        if self.unfetched:
            raise ChatError(
                "no chat template is in the Hub cache, and the Hub could not be asked for one. "
                "Load it once by its Hub id, with the network on."
            )
        if self.hosted:
            raise ChatError(
                "OpenAI publishes a rule for the length of its prompts, but no template."
            )
        raise ChatError("it has no chat template.", Remedy.CHAT_TEMPLATE)

    def prints_date(self, template: str | None) -> bool:
        """Whether a prompt may depend on the day."""
        sources = [self.templates.get(template, template)] if template else self.templates.values()
        return any("strftime_now" in source for source in sources)

    def render(self, chat: Chat) -> str:
        """What `apply_chat_template` of `transformers` gives."""
        self.template_for(chat)  # a model that has none says so before the chat is judged
        return self.run(chat, checked_messages(chat.messages))

    def run(self, chat: Chat, messages: Sequence[Message]) -> str:
        """The template's text for `messages` just as they are, in place of the chat's own."""
        return self.rendering(chat, messages).text

    def rendering(self, chat: Chat, messages: Sequence[Message]) -> Rendering:
        template = self.template_for(chat)
        from splitbench.chat.sandbox import run_template  # the site loads Jinja when first needed

        names = {"documents": None, **self.special_tokens, **plain(chat.variables)}
        names |= {"messages": messages, "tools": checked_tools(chat.tools)}
        names["add_generation_prompt"] = chat.add_generation_prompt
        return run_template(template, names, chat.date)


NO_CHAT = ChatFormat()
