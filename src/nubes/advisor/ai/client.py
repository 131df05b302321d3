"""Asks an OpenAI-compatible server.

It does not use the openai package, which reads OPENAI_* variables by itself and would send them to this other host.
"""

import asyncio
import ssl
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, Self
from urllib.parse import urlsplit

import httpx
import msgspec

from nubes import __version__
from nubes.advisor.ai.instructions import MOST_ADVICE
from nubes.advisor.ai.prompt import Prompt
from nubes.api.replies import error_text, platform_text
from nubes.api.route import route_to
from nubes.common.errors import NubesError, SettingsError
from nubes.common.json_values import decode_json
from nubes.common.messages import MessageError, Paragraph, tr
from nubes.common.network import fits_header, is_loopback
from nubes.common.secrets import Redactor
from nubes.common.settings import Settings, variable_of

_MAX_REPLY_MIB = 4


def _record(**properties: Any) -> dict[str, Any]:
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


def _steering(prompt: Prompt) -> dict[str, Any]:
    """The options that keep the answer to the form that was asked for."""
    edit = _record(attribute={"type": "string"}, value={"type": ["string", "integer", "boolean"]})
    # Some servers refuse a list of choices that has a quote in it.
    is_plain = prompt.reviewed and not any('"' in name or "\\" in name for name in prompt.reviewed)
    piece = _record(
        resource={"type": "string"} | ({"enum": list(prompt.reviewed)} if is_plain else {}),
        text={"type": "string", "maxLength": 240},
        confidence={"type": "integer", "minimum": 0, "maximum": 100},
        edit={"anyOf": [{"type": "null"}, edit]},
    )
    # A small model fills all the room that it has, by repeating itself.
    most = min(len(prompt.reviewed), MOST_ADVICE) or MOST_ADVICE
    answer = _record(advice={"type": "array", "items": piece, "maxItems": most})
    return {
        "temperature": 0,
        "response_format": {"type": "json_schema", "json_schema": {"name": "advice", "schema": answer}},
    }


class _Message(msgspec.Struct):
    content: Any = None


class _Choice(msgspec.Struct):
    message: _Message
    finish_reason: str | None = None


class _Completion(msgspec.Struct):
    choices: Annotated[list[_Choice], msgspec.Meta(min_length=1)]


class ModelError(MessageError):
    """The model gave no usable answer."""


@dataclass(frozen=True)
class Model:
    base_url: str = field(repr=False)
    name: str
    timeout: float  # for the whole question, however slowly the reply comes
    api_key: str | None = field(repr=False)
    ca_file: Path | None = None

    @classmethod
    def from_environment(cls) -> Self:
        """Reads the NUBES_AI_* variables. There is no default host: the user chooses who sees the account."""
        settings = Settings()
        try:
            base_url, name, timeout = settings.ai_base_url, settings.ai_model, settings.ai_timeout
            api_key, ca_file = settings.ai_api_key, settings.ca_file
        except SettingsError as error:
            raise _unusable(error.argument, *error.message.body, *error.message.remedies) from None
        if not base_url or not name:
            raise ModelError(
                tr(
                    "Set NUBES_AI_BASE_URL to an OpenAI-compatible server, as in http://127.0.0.1:8080/v1, and "
                    "NUBES_AI_MODEL to one of its models."
                )
            )
        if not _has_host(base_url):
            raise _unusable("ai_base_url", tr("It is not a URL."))
        if api_key and not fits_header(api_key):
            raise _unusable("ai_api_key", tr("It has a space or a character that is not ASCII. Copy the key again."))
        return cls(base_url, name, timeout, api_key, ca_file)

    def ask(self, prompt: Prompt) -> str:
        """Returns the model's answer. Raises ModelError, whatever goes wrong."""
        try:
            choice = asyncio.run(self._complete(prompt))
        except TimeoutError:
            raise ModelError(
                tr("No answer came within {seconds}s. Raise NUBES_AI_TIMEOUT.", seconds=format(self.timeout, "g"))
            ) from None
        except (httpx.HTTPError, ssl.SSLError) as error:
            raise ModelError(
                tr("The model's server cannot be reached. Check NUBES_AI_BASE_URL."), self._shown(str(error))
            ) from None
        if choice.finish_reason == "length":
            raise ModelError(tr("The answer was cut short. Let the server write longer answers, or try another model."))
        return choice.message.content if isinstance(choice.message.content, str) else ""

    async def _complete(self, prompt: Prompt) -> _Choice:
        messages = [{"role": role, "content": text} for role, text in prompt.messages]
        request = {"model": self.name, "messages": messages}
        async with asyncio.timeout(self.timeout), self._client() as client:
            status, body = await self._post(client, request | _steering(prompt))
            if status in (400, 422):
                # Not every server takes a schema, nor every model a temperature.
                status, body = await self._post(client, request)
        if status == 200:
            try:
                return msgspec.convert(decode_json(body), _Completion).choices[0]
            except (ValueError, msgspec.ValidationError):
                pass
        raise ModelError(
            tr("The model's server gave no answer: {reply}.", reply=self._shown(f"HTTP {status} {error_text(body)}")),
            remedies=[tr("Check NUBES_AI_BASE_URL, NUBES_AI_MODEL and NUBES_AI_API_KEY.")],
        )

    def _client(self) -> httpx.AsyncClient:
        try:
            route = route_to(self.base_url, self.ca_file)
        except NubesError as error:
            raise ModelError(error.message) from None
        headers = {"User-Agent": f"terraform-provider-nubes/{__version__}"}
        if self.api_key:
            headers["Authorization"] = f"Bearer {self.api_key}"
        proxy = None if is_loopback(httpx.URL(self.base_url).host) else route.proxy
        return httpx.AsyncClient(headers=headers, verify=route.tls, proxy=proxy, trust_env=False, timeout=None)

    async def _post(self, client: httpx.AsyncClient, request: dict[str, Any]) -> tuple[int, bytes]:
        base = httpx.URL(self.base_url)
        url = base.copy_with(path=f"{base.path.rstrip('/')}/chat/completions")
        body = bytearray()
        async with client.stream("POST", url, json=request) as response:
            async for chunk in response.aiter_bytes():
                body += chunk
                if len(body) > _MAX_REPLY_MIB << 20:
                    raise ModelError(
                        tr("The reply is over the limit of {size} MiB. Check NUBES_AI_BASE_URL.", size=_MAX_REPLY_MIB)
                    )
        return response.status_code, bytes(body)

    def _shown(self, text: str) -> str:
        redactor = Redactor()
        redactor.add([self.api_key, httpx.URL(self.base_url).password])
        return platform_text(text, redactor)[:500]


def _has_host(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return bool(parts.hostname and httpx.URL(url).host) and parts.port != 0
    except (httpx.InvalidURL, ValueError):
        return False


def _unusable(setting: str, *reasons: Paragraph) -> ModelError:
    return ModelError(tr("{variable} is not usable.", variable=variable_of(setting)), *reasons)
