"""Every fault that suits every request of a flow."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import Literal

from nubes.common.json_values import UUID

_REPLIES = {
    **{str(status): {"kind": "status", "status": status} for status in (401, 403, 404, 424, 500, 504)},
    **{kind: {"kind": kind} for kind in ("rate_limit", "html", "error_in_200", "reset", "hang", "truncated")},
    "redirect": {"kind": "redirect", "location": "/elsewhere"},
    "huge": {"kind": "huge"},
    "deep": {"kind": "deep"},
}
# The others end a run at their first strike, or take the same path through the client as one of these.
_LASTING = ("403", "404", "500", "504", "html", "reset")
_JOB_FATES = ("stall", "refuse", "fail", "unknown")


@dataclass(frozen=True)
class Case:
    method: str
    route: str
    nth: int  # among the requests of that method and route
    fault: str
    when: Literal["before", "after"] = "before"
    # Once; from then on for this route; or from then on for the whole API.
    span: Literal["brief", "stuck", "outage"] = "brief"

    def __str__(self):
        return f"{self.span} {self.fault} {self.when} {self.method} {self.route} #{self.nth}"

    def inject(self, terraform, flow):
        cloud = terraform.cloud
        where = {"method": self.method, "path": self.route, "nth": self.nth, "when": self.when}
        if self.fault in _JOB_FATES:
            cloud.add_fault("callback", callback=lambda _: cloud.next_job(self.fault), **where)
        elif self.fault in ("interrupt", "kill"):
            # The reply never comes, and `before` keeps the request from the API as well.
            cloud.add_fault("hang", callback=getattr(terraform, self.fault), **where)
        elif self.fault == "foreign_job":
            cloud.add_fault("foreign_job", instance=flow.foreign[0], params=flow.foreign[1], **where)
        elif self.span == "outage":
            reply = _REPLIES[self.fault]
            cloud.add_fault(**reply, **where, callback=lambda _: cloud.add_fault(**reply, times=None))
        else:
            reply = _REPLIES.get(self.fault, {"kind": self.fault})
            cloud.add_fault(**reply, **where, times=None if self.span == "stuck" else 1)


def cases_for(flow, requests):
    seen = Counter()
    for request in requests:
        method, route = request.method, re.sub(UUID, "*", request.path)
        seen[method, route] += 1
        yield from (Case(method, route, seen[method, route], *fault) for fault in _faults(flow, method, route))


def _faults(flow, method, route):
    # A read has no effect to come before or after.
    for when in ("before",) if method == "GET" else ("before", "after"):
        yield from ((fault, when) for fault in (*_REPLIES, "expire_token", "interrupt", "kill"))
        yield from ((fault, when, "outage") for fault in _LASTING)
        yield from ((fault, when, "stuck") for fault in ("404", "500"))
    if flow.foreign:
        yield from (("foreign_job", when) for when in ("before", "after"))
    if (method, route) == ("GET", "/instances"):
        yield "endless_list", "before", "stuck"
    if route.endswith("/run"):
        yield from ((fate,) for fate in _JOB_FATES)
