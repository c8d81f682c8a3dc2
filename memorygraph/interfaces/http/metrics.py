"""Counts requests for Prometheus. A tenant is shown only its own."""

from collections import defaultdict

from prometheus_client import CollectorRegistry, Counter, Histogram, generate_latest

from memorygraph.models.access import Identity


class _Counts:
    def __init__(self) -> None:
        self.registry = CollectorRegistry()
        self.requests = Counter(
            "memorygraph_requests", "Requests answered", ["route", "status"], registry=self.registry
        )
        self.seconds = Histogram(
            "memorygraph_request_seconds", "Time to answer", ["route"], registry=self.registry
        )


class Metrics:
    def __init__(self, *, has_tenants: bool) -> None:
        self._has_tenants = has_tenants
        self._by_tenant: dict[str | None, _Counts] = defaultdict(_Counts)

    def count(self, who: Identity | None, route: str, status: int, seconds: float) -> None:
        counts = self._counts_of(who)
        counts.requests.labels(route, status).inc()
        counts.seconds.labels(route).observe(seconds)

    def report(self, who: Identity | None) -> bytes:
        return generate_latest(self._counts_of(who).registry)

    def _counts_of(self, who: Identity | None) -> _Counts:
        return self._by_tenant[who.tenant if who and self._has_tenants else None]
