"""Asks an OpenAI-compatible server."""

from dataclasses import dataclass, field
from typing import Any, Self
from urllib.parse import urlsplit

from nubes.advisor.ai.prompt import INSTRUCTIONS, MOST_ADVICE, Prompt
from nubes.api.errors import SettingsError
from nubes.api.replies import platform_text
from nubes.common.messages import MessageError, tr
from nubes.common.network import is_loopback
from nubes.common.secrets import Redactor
from nubes.common.settings import Settings, variable_of


def _record(**properties: Any) -> dict[str, Any]:
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


_EDIT = _record(attribute={"type": "string"}, value={"type": ["string", "integer", "boolean"]})
_PIECE = _record(
    resource={"type": "string"},
    text={"type": "string", "maxLength": 400},
    confidence={"type": "integer", "minimum": 0, "maximum": 100},
    edit={"anyOf": [{"type": "null"}, _EDIT]},
)
_ANSWER = _record(advice={"type": "array", "items": _PIECE, "maxItems": MOST_ADVICE})
_STEERING: dict[str, Any] = {
    "temperature": 0,
    "response_format": {"type": "json_schema", "json_schema": {"name": "advice", "schema": _ANSWER}},
}


class ModelError(MessageError):
    """The model gave no usable answer."""


@dataclass(frozen=True)
class Model:
    base_url: str
    name: str
    timeout: float
    api_key: str | None = field(repr=False)

    @classmethod
    def from_environment(cls) -> Self:
        """Reads the NUBES_AI_* variables. There is no default host: the user chooses who sees the account."""
        settings = Settings()
        try:
            base_url, name, timeout = settings.ai_base_url, settings.ai_model, settings.ai_timeout
        except SettingsError as error:
            raise ModelError(
                tr("{variable} is not usable.", variable=variable_of(error.argument)),
                *error.message.body,
                remedies=error.message.remedies,
            ) from None
        if not base_url or not name:
            raise ModelError(
                tr(
                    "Set NUBES_AI_BASE_URL to an OpenAI-compatible server, as in http://127.0.0.1:8080/v1, and "
                    "NUBES_AI_MODEL to one of its models."
                )
            )
        return cls(base_url, name, timeout, settings.ai_api_key)

    def ask(self, prompt: Prompt) -> str:
        """Returns the model's answer. Raises ModelError, whatever goes wrong."""
        try:
            import openai
        except ImportError:
            raise ModelError(tr("The openai package is missing. Install this package with its extra: [ai].")) from None
        try:
            choice = self._complete(prompt).choices[0]
            answer, is_cut = choice.message.content, choice.finish_reason == "length"
        except openai.APITimeoutError:
            raise ModelError(
                tr("No answer came within {seconds}s. Raise NUBES_AI_TIMEOUT.", seconds=format(self.timeout, "g"))
            ) from None
        except openai.APIConnectionError:
            raise ModelError(tr("The model's server cannot be reached. Check NUBES_AI_BASE_URL.")) from None
        # The client does not check the shape of a reply, so a strange one can raise anything.
        except Exception as error:
            redactor = Redactor()
            redactor.add(self.api_key)
            raise ModelError(
                tr("The model's server gave no answer: {reply}.", reply=platform_text(str(error), redactor)[:500]),
                remedies=[tr("Check NUBES_AI_BASE_URL, NUBES_AI_MODEL and NUBES_AI_API_KEY.")],
            ) from None
        if is_cut:
            raise ModelError(tr("The answer was cut short. Let the server write longer answers, or try another model."))
        return answer if isinstance(answer, str) else ""

    def _complete(self, prompt: Prompt) -> Any:
        import openai

        is_local = is_loopback(urlsplit(self.base_url).hostname or "")
        with openai.OpenAI(
            base_url=self.base_url,
            # Given none of these, the client would send the user's OPENAI_* variables to this other host.
            api_key=self.api_key or "none",
            default_headers=dict.fromkeys(("OpenAI-Organization", "OpenAI-Project"), ""),
            timeout=self.timeout,
            max_retries=0,
            http_client=openai.DefaultHttpxClient(follow_redirects=False, trust_env=not is_local),
        ) as client:
            request: dict[str, Any] = {
                "model": self.name,
                "messages": [{"role": "system", "content": INSTRUCTIONS}, {"role": "user", "content": prompt.data}],
            }
            try:
                return client.chat.completions.create(**request, **_STEERING)
            except (openai.BadRequestError, openai.UnprocessableEntityError):
                # Not every server takes a schema, nor every model a temperature.
                return client.chat.completions.create(**request)
